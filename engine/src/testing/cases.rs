//! Lists and renders the test cases of a graph.

use effuse_compiler::assets::create_test_pattern;
use effuse_compiler::error::Result;
use effuse_compiler::graph::{Graph, TestCase, Type};
use effuse_compiler::options::Options;
use effuse_plan::Plan;
use image::RgbaImage;

use crate::gpu::{Effect, Engine, EngineOverrides};

/// The maximum width and height of the image of a case that specifies no size.
const MAX_DEFAULT_DIMENSION: u32 = 320;
/// The seconds between the two default cases of an animated graph.
const LATER_CASE_DELAY: f64 = 1.25;

/// The image of one test case.
pub(super) struct RenderedCase {
    pub image: RgbaImage,
    /// Whether the graph uses a float hash, whose values differ from one adapter to another.
    pub depends_on_adapter: bool,
}

/// Returns the named cases of `graph`. The defaults are `preview` and, if `plan` is animated, `later`.
pub(super) fn list_test_cases(graph: &Graph, plan: &Plan) -> Vec<(String, TestCase)> {
    if !graph.tests.is_empty() {
        return graph.tests.clone().into_iter().collect();
    }
    let mut cases = vec![("preview".to_owned(), TestCase::default())];
    if plan.is_animated {
        let time = graph.preview.get_time() + LATER_CASE_DELAY;
        cases.push(("later".to_owned(), TestCase { time: Some(time), ..TestCase::default() }));
    }
    cases
}

/// Renders `case`, with a test pattern bound to each image parameter that has no value.
pub(super) fn render_test_case(engine: &Engine, graph: &Graph, case: &TestCase) -> Result<RenderedCase> {
    let options = Options { values: case.set.clone().into_iter().collect(), ..Options::default() };
    let mut effect = Effect::with_options(&engine.with_portable_filtering(), graph, options)?;
    for (name, param) in &graph.params {
        if param.ty == Some(Type::Image) && param.default.is_none() && !case.set.contains_key(name) {
            effect.set_image(name, create_test_pattern())?;
        }
    }
    let size = case.size.unwrap_or_else(|| compute_default_size(graph.preview.get_size()));
    let time = case.time.unwrap_or_else(|| graph.preview.get_time());
    let image = effect.image(size, time)?;
    Ok(RenderedCase { image, depends_on_adapter: effect.plan().has_float_hash })
}

/// Scales `preview_size` down to at most [`MAX_DEFAULT_DIMENSION`], keeping its aspect ratio.
fn compute_default_size(preview_size: [u32; 2]) -> [u32; 2] {
    let [width, height] = preview_size;
    let scale = (f64::from(MAX_DEFAULT_DIMENSION) / f64::from(width.max(height))).min(1.0);
    preview_size.map(|dimension| ((f64::from(dimension) * scale).round() as u32).max(1))
}
