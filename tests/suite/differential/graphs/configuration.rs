//! The ways in which a generated graph is compiled and rendered.

use std::collections::BTreeSet;

use effuse::compiler::Transform;
use effuse::gpu::EngineOverrides;
use effuse::image::Rgba32FImage;
use effuse::plan::Stage;
use effuse::{Effect, Engine, Graph, Options};
use fastrand::Rng;

use crate::differential::graph_generator::GeneratedGraph;
use crate::support::get_engine;

/// Several tiles in each direction, with odd dimensions.
pub const SIZE: [u32; 2] = [101, 67];

/// The settings of one optimized build.
#[derive(Clone, Copy, Debug)]
pub struct Configuration {
    stage: Stage,
    has_gpu_profile: bool,
    forces_transforms: bool,
    pub has_live_literals: bool,
}

impl Configuration {
    /// Returns two configurations for one device profile, which differ in everything else.
    pub fn pick_pair(rng: &mut Rng) -> [Self; 2] {
        let first = Self {
            stage: Stage::Fragment,
            has_gpu_profile: rng.bool(),
            forces_transforms: rng.bool(),
            has_live_literals: rng.bool(),
        };
        let second = Self {
            stage: Stage::Compute,
            has_gpu_profile: first.has_gpu_profile,
            forces_transforms: !first.forces_transforms,
            has_live_literals: !first.has_live_literals,
        };
        [first, second]
    }

    pub fn create_engine(self) -> Engine {
        let engine = if self.has_gpu_profile { get_engine().with_gpu_profile() } else { get_engine().clone() };
        engine.with_stage(self.stage)
    }

    pub fn create_options(self, disabled_transforms: BTreeSet<Transform>) -> Options {
        Options { without: disabled_transforms, ..Options::default() }
            .with_forced_transforms(self.forces_transforms)
            .with_live_literals(self.has_live_literals)
            .with_device(self.create_engine().get_device_profile())
    }
}

/// Returns the time of the compared frame. It is early for feedback, which renders every frame up to it.
pub fn get_frame_time(graph: &Graph) -> f64 {
    let has_feedback = graph.nodes.values().any(|node| node.kind == "previous_frame");
    if has_feedback { 0.05 } else { 41.317_9 }
}

/// An effect, and the frame of it that is compared.
pub struct RenderedGraph {
    pub effect: Effect,
    pub image: Rgba32FImage,
}

/// Renders earlier frames and changes the parameters between them, so that cached textures must be invalidated.
pub fn render_graph(engine: &Engine, generated: &GeneratedGraph, options: Options) -> effuse::Result<RenderedGraph> {
    let mut effect = Effect::with_options(engine, &generated.graph, options)?;
    let time = get_frame_time(&generated.graph);
    effect.float_image(SIZE, time * 0.2)?;
    for (name, value) in &generated.changed_params {
        effect.set(name, value.clone())?;
    }
    effect.float_image(SIZE, time * 0.4)?;
    let image = effect.float_image(SIZE, time)?;
    Ok(RenderedGraph { effect, image })
}
