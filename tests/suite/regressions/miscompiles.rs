//! Known values for inputs on which a compiler that folds, hoists or approximates can miscompile.

use effuse::image::{Rgb, RgbImage};
use effuse::plan::Stage;
use effuse::{Effect, Graph, Options};
use serde_json::{Value, json};

use crate::support::{
    Frame, SECONDS_PER_MONTH, assert_contains_all, assert_near, build_expression_graph, build_node_chain,
    create_expression_node, create_node_file_graph, get_engine, get_repository_path, measure_max_difference,
    parse_graph,
};

/// Returns a graph of the node file `source`, whose inputs are `p`, the uv, and `n`, a parameter.
fn create_graph(source: &str, n: f64) -> Graph {
    let node = json!({ "type": "./node.wgsl", "p": "@uv", "n": "$n" });
    create_node_file_graph(
        source,
        json!({ "params": { "n": { "type": "float", "default": n } }, "nodes": { "out": node } }),
    )
}

/// Renders `graph` optimized in both stages, and unoptimized with its numeric parameters constant.
fn render_in_every_configuration(graph: &Graph, size: [u32; 2], time: f64) -> Vec<Frame> {
    let fixed = graph.params.keys().filter(|&name| name != "image").cloned().collect();
    let configurations = [
        (Stage::Fragment, Options::default()),
        (Stage::Compute, Options::default()),
        (Stage::Fragment, Options { optimize: false, fixed, ..Options::default() }),
    ];
    let mut frames = Vec::new();
    for (stage, options) in configurations {
        let mut effect = Effect::with_options(&get_engine().with_stage(stage), graph, options).unwrap();
        if graph.params.contains_key("image") {
            let stripes = RgbImage::from_fn(128, 128, |x, _| Rgb([255 * (x / 2 % 2) as u8; 3]));
            effect.set_image("image", stripes).unwrap();
        }
        frames.push(Frame(effect.float_image(size, time).unwrap()));
    }
    frames
}

/// Asserts that the optimized build, with every transform forced, matches the unoptimized one in every pixel.
#[track_caller]
fn assert_matches_unoptimized(keys: Value, expected_reason: &str, size: [u32; 2]) {
    let graph = parse_graph(keys);
    let expected =
        Frame::render_with_options(&graph, Options { optimize: false, ..Options::default() }, size, 1.7).unwrap();
    let mut effect =
        Effect::with_options(get_engine(), &graph, Options::default().with_forced_transforms(true)).unwrap();
    assert_contains_all(&effect.plan().to_string(), &[expected_reason]);
    let actual = effect.float_image(size, 1.7).unwrap();
    let difference = measure_max_difference(&actual, &expected.0);
    assert!(difference <= 0.01, "optimization changed the frame by {difference}");
}

#[test]
fn a_tile_mask_bounds_the_reciprocal_of_a_square_root() {
    // The first factor has no bounds, and the second is 0 in some tiles.
    let mask = "smoothstep(0.1, 0.6, 0.3 / sqrt(pow(uv.x + 0.1, 1.7))) * smoothstep(0.5, 0.3, uv.y)";
    let nodes = json!({
        "mask": create_expression_node(mask),
        "cells": { "type": "voronoi", "speed": 1 },
        "out": { "type": "multiply", "a": "@mask", "b": "@cells" },
    });
    assert_matches_unoptimized(json!({ "nodes": nodes }), "classifies the tiles", [200, 150]);
}

#[test]
fn a_cell_table_bounds_the_reciprocal_of_a_square_root() {
    let position = create_expression_node("vec2f(uv.x, 1.0 / sqrt(uv.y + 0.1))");
    let nodes = json!({ "position": position, "out": { "type": "voronoi", "p": "@position", "speed": 1 } });
    assert_matches_unoptimized(json!({ "nodes": nodes }), "cell of a grid", [200, 150]);
}

#[test]
fn a_classic_hash_has_the_same_bits_in_a_table() {
    let nodes = json!({ "out": { "type": "voronoi", "hash": "classic", "speed": 1, "scale": 11.3 } });
    assert_matches_unoptimized(json!({ "nodes": nodes }), "cell of a grid", [200, 150]);
}

#[test]
fn recomputing_does_not_move_a_hash_to_the_cpu() {
    let nodes = json!({
        "filtered": { "type": get_repository_path("tests/suite/three_taps.wgsl"), "input": "@time" },
        "out": { "type": "expression", "code": "fract(sin(floor(a * 99.0) * 78.233) * 43758.5)", "a": "@filtered" },
    });
    assert_matches_unoptimized(json!({ "nodes": nodes }), "the output", [8, 8]);
}

/// A software adapter fuses nothing, so this test inspects the WGSL.
#[test]
fn only_hashes_and_duplicated_decisions_get_barriers() {
    let has_barrier = |code: &str| {
        let graph = parse_graph(build_expression_graph(code));
        let plan = effuse::compile(&graph, &Options::default().with_forced_transforms(true)).unwrap();
        plan.format_wgsl_listing().contains("barrier(")
    };
    assert!(has_barrier("fract(sin(dot(floor(pixel), vec2f(12.9898, 78.233))) * 43758.5)"));
    assert!(has_barrier("fract((fract(pixel.x * 0.1031) + 19.19) * (fract(pixel.y * 0.103) + 33.33))"));
    assert!(has_barrier("sin(t + tan(exp(floor(uv.x * 7.0 + uv.y)) * uv.y)) * (t * uv.x - floor(uv.x * 7.0 + uv.y))"));
    assert!(!has_barrier("fract(3.0 * sin(uv.x * uv.y + t)) + floor(uv.x * uv.y * 900.0)"));
}

#[test]
fn a_literal_does_not_change_another() {
    let source = "fn main(p: vec2f, n: f32) -> vec2f {
        var sum = 0.0;
        for (var i = 0.0; i < 3.0; i += 1.0) { sum += 0.2; }
        return vec2f(sum + floor(min(p.x, 0.99999999)), floor(current_time() * 1.0) - n);
    }";
    for frame in render_in_every_configuration(&create_graph(source, 2e6), [1, 1], 2e6) {
        assert_near(frame.get_pixel(0, 0), &[0.6, 0.0], 1e-6);
    }
}

#[test]
fn a_literal_keeps_its_digits_in_a_product_with_the_time() {
    let source = "fn main(p: vec2f, n: f32) -> vec2f { return sin(vec2f(-0.5 * TAU * n, 0.1) * current_time()); }";
    let time = SECONDS_PER_MONTH + 0.3;
    for frame in render_in_every_configuration(&create_graph(source, 0.7), [1, 1], time) {
        assert_near(frame.get_pixel(0, 0), &[(-std::f64::consts::PI * 0.7 * time).sin(), (0.1 * time).sin()], 1e-5);
    }
}

#[test]
fn a_float_loop_counts_as_in_f32() {
    let source = "fn main(p: vec2f, n: f32) -> f32 {
        var count = 0.0;
        for (var x = 0.0; x < n; x += 0.1) { count += 1.0; }
        return count;
    }";
    for limit in [0.3, 0.8, 1.0, 7.9] {
        let expected =
            std::iter::successors(Some(0.0_f32), |x| Some(x + 0.1)).take_while(|&x| x < limit as f32).count();
        for frame in render_in_every_configuration(&create_graph(source, limit), [1, 1], 0.0) {
            assert_eq!(frame.get_pixel(0, 0)[0], expected as f32, "up to {limit}");
        }
    }
}

#[test]
fn a_sine_is_accurate_at_large_arguments() {
    let waves = create_expression_node("vec2f(sin(floor(pixel.x) * 9973.0), cos(floor(pixel.x) * -9973.0))");
    let frame = Frame::render(&parse_graph(build_node_chain([waves])), [64, 1], 0.0);
    for x in 0..64 {
        let angle = f64::from(x) * 9973.0;
        // A GPU's own sine multiplies by 1 / (2 pi) in f32, as a handwritten shader's does.
        let tolerance = if get_engine().get_device_profile().is_software { 1e-4 } else { 1e-4 + 2e-7 * angle };
        assert_near(frame.get_pixel(x, 0), &[angle.sin(), angle.cos()], tolerance);
    }
}

#[test]
fn a_divergent_loop_has_derivatives() {
    let source = "fn main(p: vec2f, n: f32) -> vec2f {
        var q = p;
        var sum = vec2f();
        for (var i = 0.0; i < n + floor(p.x * 16.0) % 2.0; i += 1.0) {
            for (var j = 0.0; j < n; j += 1.0) { sum += vec2f(dpdx(q.x), dpdy(q.y * q.y)); }
            q *= 2.0;
        }
        return sum;
    }";
    for frame in render_in_every_configuration(&create_graph(source, 2.0), [16, 16], 0.0) {
        // Rows 4 and 5 share a quad, and are at 4.5 and 5.5 sixteenths.
        let squares_step = (5.5 * 5.5 - 4.5 * 4.5) / 256.0;
        assert_near(frame.get_pixel(6, 4), &[2.0 * 3.0 / 16.0, 2.0 * 5.0 * squares_step], 1e-5);
        assert_near(frame.get_pixel(7, 5), &[2.0 * 7.0 / 16.0, 2.0 * 21.0 * squares_step], 1e-5);
    }
}

#[test]
fn a_sample_in_a_loop_reads_the_mip_level_of_its_iteration() {
    // The stripes are 2 texels wide. The first iteration reads level 0, and the third reads level 2, which is gray.
    let source = "fn main(image: Image, p: vec2f, n: f32) -> vec3f {
        var q = p;
        var result = vec3f();
        for (var i = 0.0; i < n; i += 1.0) {
            result.y = sample(image, q + vec2f(0.0, i), 1, false).r;
            result.z = sample(image, p * 4.0 + i / 128.0 + 1.0 / 128.0, 1, false).r;
            if i == 0.0 { result.x = result.y; }
            q = q * 2.0 + 1.0 / 384.0;
        }
        return result;
    }";
    let params = json!({ "image": { "type": "image" }, "n": { "type": "float", "default": 3 } });
    let node = json!({ "type": "./node.wgsl", "image": "$image", "p": "@uv", "n": "$n" });
    let graph = create_node_file_graph(source, json!({ "params": params, "nodes": { "out": node } }));
    for frame in render_in_every_configuration(&graph, [128, 128], 0.0) {
        for x in 40..44 {
            assert_near(frame.get_pixel(x, 60), &[f64::from(x / 2 % 2), 0.5, 0.5], 0.01);
        }
    }
}
