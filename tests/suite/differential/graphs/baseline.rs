//! Compares the optimized builds of one graph with its unoptimized build.

use std::collections::BTreeSet;

use effuse::compiler::Transform;
use effuse::image::{DynamicImage, Rgba32FImage};
use effuse::{Effect, Engine, Options};

use super::configuration::{Configuration, RenderedGraph, SIZE, get_frame_time, render_graph};
use crate::differential::comparison::{Reference, is_nearly_constant};
use crate::differential::graph_generator::{PERTURBATION_PARAM, Perturbation, ROUNDING_ERROR, build_graph};

/// A graph with more unstable pixels than this cannot reveal an error, and is replaced.
const MAX_UNSTABLE_FRACTION: f64 = 0.2;
/// The maximum number of perturbed frames for each kind of [`Perturbation`].
const MAX_PERTURBED_FRAME_COUNT: u32 = 128;

/// A mismatch, or an error from Effuse.
pub type Failure = Box<dyn std::error::Error>;

/// The result for a graph that does not fail, from the strongest to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Match,
    /// The graph matches, apart from pixels that injected rounding errors change too.
    MatchWhereStable,
    /// The graph matches only an unoptimized build that has live literals too. A literal 0 can remove a dependency,
    /// which moves a hash to the CPU, or changes how the derivative of an undersampled pattern is estimated.
    MatchWithLiveLiterals,
    RejectedAsConstant,
    RejectedAsUnstable,
}

impl Verdict {
    pub fn is_rejection(self) -> bool {
        matches!(self, Self::RejectedAsConstant | Self::RejectedAsUnstable)
    }
}

/// The unoptimized build of a graph.
struct Baseline<'a> {
    node_seeds: &'a [u64],
    engine: Engine,
    options: Options,
    reference: Reference,
}

impl<'a> Baseline<'a> {
    fn new(node_seeds: &'a [u64], engine: Engine, has_live_literals: bool) -> effuse::Result<Self> {
        let options = Options { optimize: false, ..Options::default() }.with_live_literals(has_live_literals);
        let rendered = render_graph(&engine, &build_graph(node_seeds, None), options.clone())?;
        Ok(Self { node_seeds, engine, options, reference: Reference::new(rendered.image) })
    }

    /// Marks unstable pixels until they account for every mismatch of `actual`, or the perturbations are exhausted.
    fn compare_image(&mut self, actual: &Rgba32FImage) -> Result<Verdict, Failure> {
        if self.reference.compare_image(actual).is_ok() {
            let has_unstable_pixels = self.reference.get_unstable_fraction() > 0.0;
            return Ok(if has_unstable_pixels { Verdict::MatchWhereStable } else { Verdict::Match });
        }
        for perturbation in [Perturbation::Rounding, Perturbation::SpecialValues] {
            if let Some(verdict) = self.compare_under_perturbation(actual, perturbation)? {
                return Ok(verdict);
            }
        }
        self.reference.compare_image(actual)?;
        Ok(Verdict::MatchWhereStable)
    }

    /// Marks the pixels that `perturbation` changes. Returns `None` if `actual` still has a mismatch.
    fn compare_under_perturbation(
        &mut self,
        actual: &Rgba32FImage,
        perturbation: Perturbation,
    ) -> effuse::Result<Option<Verdict>> {
        let generated = build_graph(self.node_seeds, Some(perturbation));
        let RenderedGraph { mut effect, image } = render_graph(&self.engine, &generated, self.options.clone())?;
        let (unperturbed, relative_time_error) = match perturbation {
            Perturbation::Rounding => (self.reference.image.clone(), ROUNDING_ERROR / 4.0),
            Perturbation::SpecialValues => (image, 0.0),
        };
        for index in 1..=MAX_PERTURBED_FRAME_COUNT {
            let time = get_frame_time(&generated.graph) * (1.0 + relative_time_error * f64::from(index).sin());
            effect.set(PERTURBATION_PARAM, index)?;
            self.reference.mark_unstable_pixels(&unperturbed, &effect.float_image(SIZE, time)?);
            if self.reference.get_unstable_fraction() > MAX_UNSTABLE_FRACTION {
                return Ok(Some(Verdict::RejectedAsUnstable));
            }
            if self.reference.compare_image(actual).is_ok() {
                return Ok(Some(Verdict::MatchWhereStable));
            }
        }
        Ok(None)
    }
}

/// Checks the graph of `node_seeds` in each of `configurations`, and calls `on_render` with each optimized effect.
pub fn check_graph(
    node_seeds: &[u64],
    configurations: &[Configuration],
    disabled_transforms: &BTreeSet<Transform>,
    mut on_render: impl FnMut(Configuration, &mut Effect),
) -> Result<Verdict, Failure> {
    let mut baseline = Baseline::new(node_seeds, configurations[0].create_engine(), false)?;
    if is_nearly_constant(&baseline.reference.image) {
        return Ok(Verdict::RejectedAsConstant);
    }
    let generated = build_graph(node_seeds, None);
    let mut weakest_verdict = Verdict::Match;
    for &configuration in configurations {
        let options = configuration.create_options(disabled_transforms.clone());
        let mut rendered = render_graph(&configuration.create_engine(), &generated, options)?;
        on_render(configuration, &mut rendered.effect);
        let mut result = baseline.compare_image(&rendered.image);
        if result.is_err() && configuration.has_live_literals {
            let mut live_baseline = Baseline::new(node_seeds, baseline.engine.clone(), true)?;
            result =
                live_baseline.compare_image(&rendered.image).map(|verdict| verdict.max(Verdict::MatchWithLiveLiterals));
        }
        match result {
            Ok(Verdict::RejectedAsUnstable) => return Ok(Verdict::RejectedAsUnstable),
            Ok(verdict) => weakest_verdict = weakest_verdict.max(verdict),
            Err(failure) => {
                let path_pattern = save_images(&baseline.reference.image, &rendered.image);
                return Err(format!("{configuration:?}: {failure}; see {path_pattern}").into());
            }
        }
    }
    Ok(weakest_verdict)
}

/// Returns a pattern that matches the paths of both files.
fn save_images(expected: &Rgba32FImage, actual: &Rgba32FImage) -> String {
    let directory = env!("CARGO_TARGET_TMPDIR");
    std::fs::create_dir_all(directory).unwrap();
    for (name, image) in [("expected", expected), ("actual", actual)] {
        DynamicImage::from(image.clone()).to_rgba8().save(format!("{directory}/differential-{name}.png")).unwrap();
    }
    format!("{directory}/differential-*.png")
}
