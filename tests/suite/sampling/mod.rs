//! Antialiasing, filtering, tiling and long-running time.

mod coverage;
mod discontinuities;
mod edges;
mod time;

use serde_json::{Value, json};

use crate::support::{Frame, parse_graph};

/// Renders only the optimized build of the graph of `keys`.
#[track_caller]
fn render_optimized(keys: &Value, size: [u32; 2], time: f64) -> Frame {
    Frame::render(&parse_graph(keys.clone()), size, time)
}

/// Returns a node of `node_type` with `inputs`.
fn create_node(node_type: &str, mut inputs: Value) -> Value {
    inputs["type"] = json!(node_type);
    inputs
}

fn iterate_pixels([width, height]: [u32; 2]) -> impl Iterator<Item = (u32, u32)> {
    (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
}

fn sum_red_channel(frame: &Frame) -> f64 {
    frame.0.pixels().map(|pixel| f64::from(pixel[0])).sum()
}
