//! Image formats and color management.

mod animation;
mod data;
mod exr;
mod formats;
mod host;
mod profiles;
mod tables;

use std::io::Cursor;
use std::path::Path;

use effuse::image::{DynamicImage, ImageFormat, Rgba32FImage};
use effuse::{Effect, Graph};
use serde_json::{Value, json};

use crate::support::{build_document, create_constant_origin, get_engine};

fn decode_srgb(encoded: f64) -> f64 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

fn encode_srgb(light: f64) -> f64 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

fn encode_image(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn decode_image(name: &str, bytes: &[u8]) -> DynamicImage {
    effuse::media::decode_image(bytes, Path::new(name)).unwrap_or_else(|error| panic!("{error}"))
}

/// Compiles a graph for which every path holds `bytes`.
fn create_effect(keys: Value, bytes: &[u8]) -> Effect {
    let origin = create_constant_origin(bytes);
    let graph = Graph::parse_from(&build_document(keys).to_string(), origin).unwrap_or_else(|error| panic!("{error}"));
    Effect::new(get_engine(), &graph).unwrap_or_else(|error| panic!("{error}"))
}

/// Returns the keys of a graph in `graph_space` that shows `source`, read with the node's `color_space`.
fn create_image_keys(source: &str, graph_space: &str, color_space: &str) -> Value {
    let image = json!({ "type": "image", "source": source, "sampling": "nearest", "color_space": color_space });
    json!({ "nodes": { "out": image }, "color_space": graph_space, "params": { "image": { "type": "image" } } })
}

/// Returns the values that a graph in `graph_space` reads from the file `name`, which holds `bytes`.
fn render_file(name: &str, bytes: &[u8], graph_space: &str, size: [u32; 2]) -> Rgba32FImage {
    let mut effect = create_effect(create_image_keys(name, graph_space, "auto"), bytes);
    effect.float_image(size, 0.0).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn assert_all_near<A: Copy + Into<f64>>(actual: &[A], expected: &[f64], tolerance: f64, case: &str) {
    assert_eq!(actual.len(), expected.len(), "{case}: the sample counts differ");
    for (index, (&actual, expected)) in actual.iter().zip(expected).enumerate() {
        let actual: f64 = actual.into();
        assert!((actual - expected).abs() <= tolerance, "{case}: sample {index} is {actual}, expected {expected}");
    }
}

fn widen_samples<A: Copy + Into<f64>>(samples: &[A]) -> Vec<f64> {
    samples.iter().map(|&sample| sample.into()).collect()
}
