//! Precision after a long run, and steps that fall on frame boundaries.

use effuse::gpu::{FrameTime, OffscreenTarget};
use effuse::library::Definition;
use effuse::{Depth, Effect, Options};
use serde_json::{Value, json};

use super::{create_node, iterate_pixels, render_optimized};
use crate::support::{
    Frame, SECONDS_PER_MONTH, assert_near, build_expression_graph, build_node_chain, create_expression_node,
    get_engine, list_library_nodes, measure_max_difference, parse_graph,
};

const DIMENSION: u32 = 48;

fn render_frames<const N: usize>(keys: Value, times: [f64; N]) -> [Frame; N] {
    let mut effect = Effect::new(get_engine(), &parse_graph(keys)).unwrap_or_else(|error| panic!("{error}"));
    times.map(|time| Frame(effect.float_image([DIMENSION; 2], time).unwrap()))
}

/// Returns whether the image of `definition` covers the whole plane with a pattern or with noise.
fn is_unbounded_pattern(definition: &Definition) -> bool {
    let name = definition.name.as_str();
    match definition.category.as_str() {
        "pattern" => !name.ends_with("gradient") && !["rings", "spiral"].contains(&name),
        "noise" => true,
        "water" => name.contains("drop"),
        _ => ["sdf_repeat", "grain", "halftone", "scanlines", "dither", "phosphor_mask", "tile"].contains(&name),
    }
}

/// A node that [`is_unbounded_pattern`] accepts.
struct Pattern {
    node: Value,
    /// The outputs that do not grow with the position.
    output_names: Vec<String>,
}

fn create_pattern_node(definition: &Definition) -> Value {
    let inputs = match definition.name.as_str() {
        "tile" => json!({ "input": "@uv", "count": 3, "stagger": 0.5 }),
        "domain_warp" => json!({ "input": "@waves" }),
        "halftone" => json!({ "scale": 7, "inks": "cmyk", "input": "#c08040" }),
        "scanlines" => json!({ "count": 7 }),
        "white_noise" => json!({ "p": "@uv", "scale": 19 }),
        "dots" => json!({ "stagger": 0.5 }),
        "fbm" => json!({ "octaves": 7 }),
        _ => json!({}),
    };
    let mut node = create_node(&definition.name, inputs);
    if definition.find_input("time").is_some() {
        node["time"] = 1.5.into();
    }
    node
}

/// Returns every unbounded pattern, both with and without `tiling` if it has that input.
fn list_unbounded_patterns() -> Vec<Pattern> {
    let mut patterns = Vec::new();
    for definition in list_library_nodes().iter().filter(|definition| is_unbounded_pattern(definition)) {
        let node = create_pattern_node(definition);
        let mut output_names: Vec<String> = definition.outputs.iter().map(|output| output.name.clone()).collect();
        output_names.retain(|name| !["index", "center", "position"].contains(&name.as_str()));
        if definition.find_input("tiling").is_some() {
            let mut tiled_node = node.clone();
            tiled_node["tiling"] = true.into();
            patterns.push(Pattern { node: tiled_node, output_names: output_names.clone() });
        }
        patterns.push(Pattern { node, output_names });
    }
    patterns
}

/// Frames that are an integer number of pixels apart must be translations of each other.
#[test]
fn every_pattern_scrolls_exactly_after_a_month() {
    const SHIFT_IN_PIXELS: u32 = 5;
    let patterns = list_unbounded_patterns();
    assert!(patterns.len() >= 38, "only {} patterns were found", patterns.len());
    for Pattern { node, output_names } in patterns {
        let mut keys = json!({ "nodes": {
            "waves": create_expression_node("sin(uv.x * 9.0) * cos(uv.y * 7.0)"),
            "pattern": node,
            "position": { "type": "scroll", "velocity": [0.37, -0.37], "offset": [0.0123, 0.0457] },
            "sum": { "type": "expression" },
            "out": { "type": "warp", "input": "@sum", "uv": "@position" },
        }});
        let terms: Vec<String> = output_names.iter().map(|name| format!("(vec4f(0.0) + {name}_x).x")).collect();
        keys["nodes"]["sum"]["code"] = terms.join(" + ").into();
        for name in &output_names {
            keys["nodes"]["sum"][format!("{name}_x")] = format!("@pattern.{name}.x").into();
        }
        let delay = f64::from(SHIFT_IN_PIXELS) / f64::from(DIMENSION) / 0.37;
        let [first, second] = render_frames(keys, [SECONDS_PER_MONTH + 0.1, SECONDS_PER_MONTH + 0.1 + delay]);
        assert!(first.0.pixels().any(|pixel| pixel.0 != first.get_pixel(0, 0)), "the frame is uniform for {node}");
        let is_mismatch = |&(x, y): &(u32, u32)| {
            measure_max_difference(&first.get_pixel(x + SHIFT_IN_PIXELS, y), &second.get_pixel(x, y + SHIFT_IN_PIXELS))
                > 4e-3
        };
        let mismatch_count = iterate_pixels([DIMENSION - SHIFT_IN_PIXELS; 2]).filter(is_mismatch).count();
        // A pixel center can lie within rounding of a cell's border.
        assert!(mismatch_count <= 2, "{mismatch_count} pixels differ for {node}");
    }
}

/// A node that computed with the time as an f32 would move in steps of a quarter of a second.
#[test]
fn every_animated_node_moves_evenly_after_a_month() {
    const TIME_STEP: f64 = 1.0 / 240.0;
    for definition in list_library_nodes().iter().filter(|definition| definition.find_input("time").is_some()) {
        let inputs = match definition.name.as_str() {
            "keyframes" => json!({ "repeat": "loop", "time": "@sweep" }),
            "oscillator" => json!({ "time": "@sweep" }),
            "scroll" => json!({ "velocity": [0.37, 0.11] }),
            "scanlines" => json!({ "count": 7, "speed": 1 }),
            "glitch" => json!({ "input": "@waves", "rate": 240, "amount": 1, "bands": 48 }),
            "grain" => json!({ "rate": 240 }),
            "domain_warp" | "flow_map" | "ripple" => json!({ "input": "@waves", "speed": 0.7 }),
            "lens_drops" => json!({}),
            _ => json!({ "speed": 0.7 }),
        };
        let keys = json!({ "nodes": {
            "waves": create_expression_node("0.5 + 0.5 * sin(uv.x * 9.0) * cos(uv.y * 7.0)"),
            "sweep": create_expression_node("t + 2.0 * uv.x"),
            "node": create_node(&definition.name, inputs),
            "out": { "type": "sin", "x": "@node" },
        }});
        let frames = render_frames(keys, [0.0, 1.0, 2.0].map(|index| SECONDS_PER_MONTH + 0.3 + index * TIME_STEP));
        let [first_change, second_change] = [0, 1].map(|index| {
            let pairs = frames[index].0.iter().zip(frames[index + 1].0.iter());
            pairs.map(|(before, after)| (before - after).abs().min(0.1)).sum::<f32>()
        });
        let is_even = first_change > 0.05 && (0.6..1.6).contains(&(second_change / first_change));
        assert!(is_even, "{} changes by {first_change}, then by {second_change}", definition.name);
    }
}

#[test]
fn periodic_expressions_match_f64_after_a_month() {
    type ReferenceFunction = fn(f64) -> f64;
    let cases: [(&str, ReferenceFunction); 9] = [
        ("x - round(x)", |x| x - x.round_ties_even()),
        ("ceil(x) - x", |x| x.ceil() - x),
        ("-x - trunc(-x)", |x| -x - (-x).trunc()),
        ("x % 0.7", |x| x % 0.7),
        ("-x % 0.7", |x| -x % 0.7),
        ("x - 0.3 * floor(x / 0.3)", |x| x.rem_euclid(0.3)),
        ("floor(x) - 3.0 * floor(floor(x) / 3.0)", |x| x.floor() % 3.0),
        ("f32(i32(x * 11.0) & 7)", |x| (x * 11.0).floor() % 8.0),
        ("sin(select(x, x * 0.5 + t * 0.85, uv.x < 0.0) * 3.0)", |x| (x * 3.0).sin()),
    ];
    for (expression, reference) in cases {
        let mut keys = build_expression_graph(expression);
        keys["nodes"]["x"] = create_expression_node("uv.x * 7.0 + t * 1.7");
        keys["nodes"]["n0"]["x"] = "@x".into();
        let times = [0.0, 20.013, SECONDS_PER_MONTH + 0.013];
        for (frame, time) in render_frames(keys, times).iter().zip(times) {
            for x in 0..DIMENSION {
                let expected = reference((f64::from(x) + 0.5) / f64::from(DIMENSION) * 7.0 + time * 1.7);
                let actual = f64::from(frame.get_pixel(x, 0)[0]);
                assert!(
                    (actual - expected).abs() < 1e-4,
                    "`{expression}` is {actual} at {time} s, expected {expected}"
                );
            }
        }
    }
}

#[test]
fn a_fine_grid_and_feedback_do_not_prevent_range_reduction() {
    let nodes = [
        json!({ "type": "value_noise", "scale": 400 }),
        json!({ "type": "tile", "offset": "@time" }),
        json!({ "type": "previous_frame" }),
    ];
    let mut effect = Effect::new(get_engine(), &parse_graph(build_node_chain(nodes))).unwrap();
    let target = OffscreenTarget::new(get_engine(), [DIMENSION; 2], Depth::Float).unwrap();
    // Each frame shows the one before it.
    let [_, early, late] = [0.3, SECONDS_PER_MONTH + 0.3, 0.0]
        .map(|time| target.capture_frame(&mut effect, FrameTime::from_time(time, 60.0)).unwrap().into_rgba32f());
    assert!(early.pixels().any(|pixel| pixel != early.get_pixel(0, 0)), "the frame is uniform");
    assert!(measure_max_difference(&early, &late) < 2e-3);
}

#[test]
fn range_reduction_does_not_change_float_hashes() {
    for position in ["pixel + t", "floor(uv * 9.0 + t)", "vec2f(floor(uv.x * 9.0 + t), t)"] {
        let hash = format!("fract(sin(dot({position}, vec2f(12.9898, 78.233))) * 43758.5453)");
        let frame = Frame::render_verified(build_expression_graph(&hash), [16, 16], 40.37);
        assert_ne!(frame.get_pixel(0, 0), frame.get_pixel(15, 15));
    }
}

#[test]
fn a_derivative_of_a_scrolled_position_is_exact_after_a_month() {
    let keys = build_expression_graph("dpdx(pixel.x * pixel.x + t)");
    assert_near(render_optimized(&keys, [2, 2], 1000.0 * SECONDS_PER_MONTH).get_pixel(0, 0), &[2.0], 1e-5);
}

#[test]
fn steps_occur_in_the_exact_frame_at_any_rate() {
    /// The expected value, from the number of tenths of a second that have passed, and whether that is exact.
    type ReferenceFunction = fn(u64, bool) -> u64;
    let keys = json!([[0, 0, "hold"], [0.1, 1, "hold"], [0.3, 2]]);
    let create_keyframes = |repeat: &str| json!({ "type": "keyframes", "keys": keys, "repeat": repeat });
    let cases: [(Value, ReferenceFunction); 6] = [
        (create_keyframes("loop"), |tenths, _| [0, 1, 1][tenths as usize % 3]),
        (create_keyframes("ping_pong"), |tenths, is_exact| {
            let values = if is_exact { [0, 1, 1, 2, 1, 1] } else { [0, 1, 1, 1, 1, 0] };
            values[tenths as usize % 6]
        }),
        (json!({ "type": "oscillator", "shape": "square", "frequency": 5 }), |tenths, _| 1 - tenths % 2),
        (create_expression_node("floor(t / 0.1) % 7.0"), |tenths, _| tenths % 7),
        (create_expression_node("ceil(t * 10.0) % 7.0"), |tenths, is_exact| (tenths + u64::from(!is_exact)) % 7),
        (create_expression_node("step(0.2, t % 0.3)"), |tenths, _| u64::from(tenths % 3 == 2)),
    ];
    for (index, (node, reference)) in cases.into_iter().enumerate() {
        let options = Options { optimize: index % 2 == 0, ..Options::default() };
        let mut effect =
            Effect::with_options(get_engine(), &parse_graph(build_node_chain([node.clone()])), options).unwrap();
        for (fps, first_frame) in [(30, 0), (25, 0), (60, 60 * SECONDS_PER_MONTH as u64)] {
            for frame in first_frame..first_frame + fps {
                let actual = effect.float_image([1, 1], frame as f64 / fps as f64).unwrap().get_pixel(0, 0)[0];
                let expected = reference(frame * 10 / fps, frame * 10 % fps == 0);
                assert_eq!(actual, expected as f32, "in frame {frame} at {fps} fps of {node}");
            }
        }
    }
}
