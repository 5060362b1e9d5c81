//! Undefined results, lost precision and poor randomness.

use effuse::{Effect, Graph};
use serde_json::{Value, json};

use crate::support::{
    Frame, SECONDS_PER_MONTH, assert_contains_all, assert_near, build_expression_graph, build_node_chain,
    create_expression_node, get_engine, parse_graph,
};

/// How a value reaches a node, which determines whether the node is folded, runs on the CPU or runs in a shader.
#[derive(Clone, Copy)]
enum InputKind {
    Literal,
    Parameter,
    PositionDependent,
}

/// Returns a graph whose output is 1 plus a `node_type` node with `inputs`. The 1 distinguishes a result of 0 from a
/// NaN, which is output as 0.
fn build_math_graph(node_type: &str, inputs: &Value, input_kind: InputKind) -> Value {
    let mut keys = json!({ "params": {}, "nodes": {
        "zero": { "type": "floor", "x": "@uv.x" },
        "tested": { "type": node_type },
        "out": { "type": "add", "a": "@tested", "b": 1 },
    }});
    for (name, value) in inputs.as_object().unwrap() {
        keys["params"][name] = json!({ "type": "any", "default": value });
        keys["nodes"][name] = json!({ "type": "add", "a": value, "b": "@zero" });
        keys["nodes"]["tested"][name] = match input_kind {
            InputKind::Literal => value.clone(),
            InputKind::Parameter => format!("${name}").into(),
            InputKind::PositionDependent => format!("@{name}").into(),
        };
    }
    keys
}

#[test]
fn math_nodes_are_total_for_every_kind_of_input() {
    let cases = [
        ("pow", json!({ "a": -1e-7, "b": 2.6 }), vec![0.0]),
        ("pow", json!({ "a": -2, "b": 3 }), vec![-8.0]),
        ("divide", json!({ "a": 1, "b": 0 }), vec![0.0]),
        ("mod", json!({ "a": -1, "b": 3 }), vec![2.0]),
        ("normalize", json!({ "x": [0, 0] }), vec![0.0, 0.0]),
        ("smoothstep", json!({ "low": 0.25, "high": 0, "x": 0.05 }), vec![0.896]),
        ("smoothstep", json!({ "low": 0.5, "high": 0.5, "x": 0.6 }), vec![1.0]),
        ("multiply", json!({ "a": 1e-7, "b": 1e7 }), vec![1.0]),
    ];
    for (node_type, inputs, result) in cases {
        let expected: Vec<f64> = result.iter().map(|component| component + 1.0).collect();
        for input_kind in [InputKind::Literal, InputKind::Parameter, InputKind::PositionDependent] {
            let frame = Frame::render_verified(build_math_graph(node_type, &inputs, input_kind), [2, 2], 0.0);
            assert_near(frame.get_pixel(0, 0), &expected, 1e-5);
        }
    }
}

#[test]
fn one_nan_does_not_spread_through_a_blur() {
    let source = create_expression_node("select(0.5, sqrt(-pixel.x), all(floor(pixel) == vec2f(16.0)))");
    let keys = build_node_chain([source, json!({ "type": "blur", "sigma": 2 })]);
    let frame = Frame::render_verified(keys, [64, 64], 0.0);
    // The NaN counts as 0, and the center of the kernel has a weight of 4%. A NaN that spread would be output as 0.
    assert_near(frame.get_pixel(16, 16), &[0.48], 0.005);
    assert_near(frame.get_pixel(40, 40), &[0.5], 1e-4);
    assert!(frame.0.pixels().all(|pixel| (0.475..0.5005).contains(&pixel[0])));
}

#[test]
fn a_literal_keeps_its_digits_when_saved() {
    let saved_text = parse_graph(build_node_chain([json!({ "type": "number", "value": 0.2509804 })])).to_json();
    assert_contains_all(&saved_text, &["0.2509804 "]);
    let frame = Frame::render(&Graph::parse(&saved_text).unwrap(), [1, 1], 0.0);
    assert_eq!(frame.get_pixel(0, 0)[0], 0.2509804);
}

#[test]
fn the_time_keeps_its_precision_after_a_month() {
    let keys = build_expression_graph("sin(6.283185307179586 * t)");
    let frame = Frame::render_verified(keys, [1, 1], SECONDS_PER_MONTH + 1.0 / 60.0);
    assert_near(frame.get_pixel(0, 0), &[0.10453], 1e-5);
}

/// The sum of the absolute differences between the frames of `effect` at `start_time` and `delay` seconds later.
fn measure_change(effect: &mut Effect, start_time: f64, delay: f64) -> f32 {
    let first = effect.float_image([240, 135], start_time).unwrap();
    let second = effect.float_image([240, 135], start_time + delay).unwrap();
    first.iter().zip(second.iter()).map(|(before, after)| (before - after).abs()).sum()
}

#[test]
fn lens_rain_moves_as_smoothly_and_as_much_after_eight_hours() {
    const EARLY_TIME: f64 = 20.0;
    const LATE_TIME: f64 = 8.0 * 3600.0;
    /// Shorter than an f32 can resolve at `LATE_TIME`.
    const TIME_STEP: f64 = 1.0 / 1200.0;

    let mut effect = Effect::new(get_engine(), &Graph::shipped("lens_rain").unwrap()).unwrap();
    for start_time in [EARLY_TIME, LATE_TIME] {
        let change_per_step = measure_change(&mut effect, start_time, TIME_STEP);
        for step_count in [2.0, 3.0] {
            let ratio = measure_change(&mut effect, start_time, f64::from(step_count) * TIME_STEP) / change_per_step;
            assert!(
                (ratio / step_count - 1.0).abs() < 0.05,
                "{step_count} steps from {start_time} s change {ratio} times as much as one"
            );
        }
    }
    let early_change = measure_change(&mut effect, EARLY_TIME, 5.0);
    let late_change = measure_change(&mut effect, LATE_TIME, 5.0);
    assert!(
        (0.8..1.25).contains(&(late_change / early_change)),
        "5 s change {early_change} early and {late_change} late"
    );
}

const NOISE_DIMENSION: u32 = 1024;

fn render_white_noise() -> Frame {
    Frame::render_verified(build_node_chain([json!({ "type": "white_noise" })]), [NOISE_DIMENSION; 2], 0.0)
}

#[test]
fn white_noise_is_uniform_and_uncorrelated() {
    const UNIFORM_VARIANCE: f64 = 1.0 / 12.0;
    let samples: Vec<f64> = render_white_noise().0.pixels().map(|pixel| f64::from(pixel[0]) - 0.5).collect();
    let sample_count = samples.len() as f64;
    let compute_autocovariance = |lag: u32| {
        let products = samples.iter().zip(&samples[lag as usize..]).map(|(first, second)| first * second);
        products.sum::<f64>() / sample_count
    };
    assert!((samples.iter().sum::<f64>() / sample_count).abs() < 1e-3);
    assert!((compute_autocovariance(0) - UNIFORM_VARIANCE).abs() < 1e-3);
    for distance in 1..=16 {
        // Horizontal, vertical and diagonal neighbors.
        for lag in [distance, distance * NOISE_DIMENSION, distance * NOISE_DIMENSION + distance] {
            let correlation = compute_autocovariance(lag) / UNIFORM_VARIANCE;
            assert!(correlation.abs() < 0.01, "the correlation at lag {lag} is {correlation}");
        }
    }
}

/// Chris Wellons's integer hash `lowbias32`.
fn hash_integer(mut bits: u32) -> u32 {
    bits = (bits ^ (bits >> 16)).wrapping_mul(0x7feb_352d);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
    bits ^ (bits >> 16)
}

#[test]
fn white_noise_has_the_same_bits_on_every_adapter() {
    let frame = render_white_noise();
    for (x, y) in [(0, 0), (17, 900), (1023, 511)] {
        let row_hash = hash_integer(hash_integer(0x9e37_79b9).wrapping_add(y));
        let bits = hash_integer(row_hash.wrapping_add(x));
        assert_eq!(frame.get_pixel(x, y)[0], (bits >> 8) as f32 / 16_777_216.0);
    }
}

#[test]
fn a_normal_from_math_nodes_is_correct_at_any_size() {
    let keys = json!({ "output": "@bump.normal", "nodes": {
        "doubled": { "type": "multiply", "a": "@uv.x", "b": 2 },
        "halved": { "type": "divide", "a": "@doubled", "b": 4 },
        "height": { "type": "abs", "x": "@halved" },
        "bump": { "type": "finite_difference_normal", "height": "@height" },
    }});
    for width in [64, 257, 1024] {
        let frame = Frame::render_verified(keys.clone(), [width, 4], 0.0);
        assert_near(frame.get_pixel(width / 2, 2), &[-0.44721, 0.0, 0.89443], 1e-4);
    }
}

#[test]
fn a_finite_difference_offsets_only_what_depends_on_its_position_input() {
    let keys = json!({ "output": "@bump.slope", "nodes": {
        "p": { "type": "multiply", "a": "@uv", "b": 2 },
        "height": { "type": "expression", "code": "3.0 * p.x + 5.0 * uv.y", "p": "@p", "uv": "@uv" },
        "bump": { "type": "finite_difference_normal", "height": "@height", "p": "@p", "epsilon": 0.01 },
    }});
    assert_near(Frame::render_verified(keys, [4, 4], 0.0).get_pixel(1, 1), &[3.0, 0.0], 1e-3);
}
