//! Renders a graph to floats.

use effuse::image::Rgba32FImage;
use effuse::{Effect, Graph, Options};
use serde_json::Value;

use super::assertions::measure_max_difference;
use super::get_engine;
use super::graphs::parse_graph;

/// The greatest difference that optimization may cause in any channel: half a level of 255.
const MAX_OPTIMIZATION_ERROR: f32 = 2e-3;

/// The values of one frame, neither rounded nor clamped.
#[derive(Debug)]
pub struct Frame(pub Rgba32FImage);

impl Frame {
    /// Renders `graph` with the default options.
    #[track_caller]
    pub fn render(graph: &Graph, size: [u32; 2], time: f64) -> Self {
        Self::render_with_options(graph, Options::default(), size, time).unwrap_or_else(|error| panic!("{error}"))
    }

    /// Renders the graph of `keys`, and asserts that its unoptimized build gives the same frame.
    #[track_caller]
    pub fn render_verified(keys: Value, size: [u32; 2], time: f64) -> Self {
        let graph = parse_graph(keys);
        let optimized = Self::render(&graph, size, time);
        let unoptimized =
            Self::render_with_options(&graph, Options { optimize: false, ..Options::default() }, size, time)
                .unwrap_or_else(|error| panic!("{error}"));
        let difference = measure_max_difference(&optimized.0, &unoptimized.0);
        assert!(difference < MAX_OPTIMIZATION_ERROR, "optimization changed the frame by {difference}");
        optimized
    }

    pub fn render_with_options(graph: &Graph, options: Options, size: [u32; 2], time: f64) -> effuse::Result<Self> {
        Effect::with_options(get_engine(), graph, options)?.float_image(size, time).map(Self)
    }

    /// Returns the pixel at (`x`, `y`), counted from the bottom left as the `pixel` node does.
    pub fn get_pixel(&self, x: u32, y: u32) -> [f32; 4] {
        self.0.get_pixel(x, self.0.height() - 1 - y).0
    }
}
