//! Input that is valid but unusual compiles correctly, and corrupt input is rejected or gives valid WGSL.

use std::cell::Cell;

use effuse::{DiagnosticCode, Graph, Options};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::json;

use crate::support::{
    Frame, assert_contains_all, assert_near, assert_valid_wgsl, build_expression_graph, create_expression_node,
    create_node_file_graph, create_property_runner, get_compile_errors, parse_graph,
};

#[test]
fn a_byte_order_mark_and_crlf_line_endings_are_accepted() {
    let graph = Graph::shipped("rain").unwrap();
    let text = format!("\u{feff}{}", graph.to_json().replace('\n', "\r\n"));
    assert_eq!(Graph::parse(&text).unwrap(), graph);
}

#[test]
fn a_node_file_may_have_loops_and_helper_functions() {
    let collatz = "fn next(n: i32) -> i32 { if n % 2 == 0 { return n / 2; } return 3 * n + 1; }
        fn main(start: f32) -> f32 {
            var n = i32(start);
            for (var steps = 0; steps < 1000; steps++) { if n == 1 { return f32(steps); } n = next(n); }
            return -1.0;
        }";
    let nodes = json!({
        "start": create_expression_node("pixel.x + 1.0"),
        "out": { "type": "./node.wgsl", "start": "@start" },
    });
    let frame = Frame::render(&create_node_file_graph(collatz, json!({ "nodes": nodes })), [32, 2], 0.0);
    assert_eq!([0, 5, 26].map(|x| frame.get_pixel(x, 0)[0]), [0.0, 8.0, 111.0]);
}

#[test]
fn node_names_are_not_interpreted_as_code() {
    let mut keys = json!({ "nodes": { "start": create_expression_node("uv.x") }, "output": "@1" });
    let mut previous_name = "start";
    for name in ["fn", "*/ }", "gl_Position", "@x", "ünï\ncode", "texture_0", "", "1"] {
        keys["nodes"][name] =
            json!({ "type": "expression", "code": "let + sin(t)", "let": format!("@{previous_name}"), "t": "@time" });
        // `@@x` is an escaped string, so no wire can name this node.
        if !name.starts_with('@') {
            previous_name = name;
        }
    }
    assert_near(Frame::render_verified(keys, [1, 1], 0.0).get_pixel(0, 0), &[0.5], 1e-6);
}

#[test]
fn an_expression_cannot_declare_functions() {
    let keys = build_expression_graph("1.0); } fn injected() { _ = (1.0");
    assert_contains_all(&get_compile_errors(keys), &["write one WGSL expression"]);
}

#[test]
fn constants_that_wgsl_rejects_have_their_run_time_results() {
    for (code, expected) in [
        ("uv.x / 0.0", f32::INFINITY),
        ("smoothstep(1.0, 1.0, uv.x)", 0.0),
        ("smoothstep(0.1, 0.1, uv.x)", 1.0),
        ("clamp(uv.x + 0.5, 1.0, 0.5)", 0.5),
        ("1e38 * 1e38 + uv.x", f32::INFINITY),
        ("sqrt(-1.0) + uv.x", 0.0),
        ("f32(i32(uv.x * 12.0) / i32(0.0))", 3.0),
    ] {
        let frame = Frame::render(&parse_graph(build_expression_graph(code)), [2, 2], 0.0);
        assert_eq!(frame.get_pixel(0, 0)[0], expected, "{code}");
    }
}

#[test]
fn a_corrupt_graph_gives_valid_wgsl_or_a_user_error() {
    let originals = ["water", "cat", "ocean", "vhs"].map(|name| Graph::shipped(name).unwrap());
    let replacements = vec!["", "0", "-1e30", "\"", "@", "$", "[]", "{}", ".x", "true", "9999999999", ","];
    let mutations = (0..originals.len(), any::<Index>(), 0..6_usize, select(replacements));
    let compiled_count = Cell::new(0);
    let rejected_count = Cell::new(0);
    let result = create_property_runner(400, 1).run(&mutations, |(graph_index, position, length, replacement)| {
        let original = &originals[graph_index];
        let mut text = original.to_json();
        // The layout has no effect on compilation.
        let start = position.index(text.find("\"layout\"").unwrap_or(text.len()) - length);
        text.replace_range(start..start + length, replacement);
        let Ok(graph) = Graph::parse_from(&text, original.origin.clone()) else { return Ok(()) };
        prop_assert_eq!(Graph::parse(&graph.to_json()).unwrap().to_json(), graph.to_json());
        match effuse::compile(&graph, &Options::default()) {
            Ok(plan) => {
                for pass in plan.passes.iter() {
                    assert_valid_wgsl(&pass.to_wgsl());
                }
                compiled_count.update(|count| count + 1);
            }
            Err(error) => {
                for diagnostic in error.into_diagnostics() {
                    prop_assert!(diagnostic.code != DiagnosticCode::Internal, "{}", diagnostic);
                }
                rejected_count.update(|count| count + 1);
            }
        }
        Ok(())
    });
    result.unwrap();
    assert!(compiled_count.get() >= 10, "only {} graphs compiled", compiled_count.get());
    assert!(rejected_count.get() >= 10, "only {} graphs were rejected by the compiler", rejected_count.get());
}
