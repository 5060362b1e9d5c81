//! Feedback that depends on the frame rate, stalls at 8 bits, or never finishes.

use effuse::{Depth, Effect, Graph, Options, Progress, Shot};
use serde_json::{Value, json};

use crate::support::{Frame, assert_contains_all, assert_near, get_engine, parse_graph};

/// Returns a graph whose output is 1 in frame 0, and then `fade_node` with the previous frame wired to `port`.
fn create_fading_graph(mut fade_node: Value, port: &str) -> Graph {
    fade_node[port] = "@previous".into();
    parse_graph(json!({ "nodes": {
        "previous": { "type": "previous_frame", "input": "@out" },
        "faded": fade_node,
        "out": { "type": "expression", "code": "select(faded, 1.0, t == 0.0)", "faded": "@faded", "t": "@time" },
    }}))
}

#[test]
fn decay_is_independent_of_the_frame_rate() {
    let graph = create_fading_graph(json!({ "type": "decay", "half_life": 0.5 }), "input");
    let mut effect = Effect::new(get_engine(), &graph).unwrap();
    for fps in [30.0, 60.0, 144.0] {
        let shot = Shot { fps, depth: Depth::Float, ..Shot::still([2, 2], 1.0) };
        let mut pixel = [0.0; 4];
        let result = effect.film(&shot, |progress| {
            if let Progress::Frame(_, frame) = progress {
                pixel = frame.into_rgba32f().get_pixel(0, 0).0;
            }
            Ok::<_, effuse::Error>(())
        });
        result.unwrap();
        assert_near(pixel, &[0.25], 1e-4);
    }
}

#[test]
fn feedback_fades_below_one_8_bit_level() {
    let graph = create_fading_graph(json!({ "type": "multiply", "b": 0.96 }), "a");
    assert_near(Frame::render(&graph, [2, 2], 200.0 / 60.0).get_pixel(0, 0), &[0.96_f64.powi(200)], 1e-6);
}

#[test]
fn a_time_that_needs_too_many_warm_up_frames_is_rejected() {
    let graph = create_fading_graph(json!({ "type": "abs" }), "x");
    let error = Frame::render_with_options(&graph, Options::default(), [2, 2], 86400.0).unwrap_err();
    assert_contains_all(&error.to_string(), &["limit of 250000", "earlier time"]);
}
