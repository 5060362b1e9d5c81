//! Graphs whose structure causes exponential code, name collisions, moved wires or endless recursion.

use effuse::{Graph, Options};
use serde_json::{Value, json};

use crate::support::{
    Frame, TempDirectory, assert_contains_all, assert_near, build_node_chain, create_expression_node,
    create_node_file_graph, get_compile_errors, parse_graph,
};

/// Returns the length of the WGSL for the expression `source_code` followed by `count` copies of `node`.
fn measure_code_length(source_code: &str, node: &Value, count: usize) -> usize {
    let mut nodes = vec![create_expression_node(source_code)];
    nodes.extend(vec![node.clone(); count]);
    let plan = effuse::compile(&parse_graph(build_node_chain(nodes)), &Options::default()).unwrap();
    plan.format_wgsl_listing().len()
}

#[test]
fn code_length_is_linear_in_the_node_count() {
    let cases = [
        ("uv.x", json!({ "type": "expression", "code": "(input + input) / 2.0" }), 128),
        ("uv.x * t", json!({ "type": "blur", "sigma": 3 }), 6),
        ("uv.x * t", json!({ "type": "sharpen" }), 6),
    ];
    for (source_code, node, count) in cases {
        let length = measure_code_length(source_code, &node, count);
        let doubled_length = measure_code_length(source_code, &node, 2 * count);
        assert!(
            doubled_length < 3 * length,
            "{count} of {node} take {length} bytes, and twice as many {doubled_length}"
        );
    }
}

#[test]
fn names_in_subgraphs_do_not_collide() {
    let directory = TempDirectory::new();
    for (file_name, value) in [("one.json", 0.2), ("other/two.json", 0.7)] {
        let node = create_expression_node(&format!("{value} + floor(uv.x)"));
        directory.write_graph(file_name, json!({ "nodes": { "a": node }, "output": "@a" }));
    }
    let nodes = json!({
        "a": { "type": "./one.json" },
        "b": { "type": "other/two.json" },
        "out": { "type": "add", "a": "@a", "b": "@b" },
    });
    let graph = Graph::load(directory.write_graph("main.json", json!({ "nodes": nodes }))).unwrap();
    assert_near(Frame::render(&graph, [1, 1], 0.0).get_pixel(0, 0), &[0.9], 1e-6);
}

#[test]
fn a_wire_stays_on_its_input_when_a_node_file_gains_another() {
    let directory = TempDirectory::new();
    let keys = json!({ "nodes": { "out": { "type": "./node.wgsl", "b": "@uv.x" } } });
    let path = directory.write_graph("main.json", keys);
    for source in ["fn main(b: f32) -> f32 { return b; }", "fn main(a: f32, b: f32) -> f32 { return b + 10.0 * a; }"] {
        directory.write_file("node.wgsl", source);
        assert_near(Frame::render(&Graph::load(&path).unwrap(), [1, 1], 0.0).get_pixel(0, 0), &[0.5], 1e-6);
    }
}

#[test]
fn a_cycle_is_one_error_that_names_its_nodes() {
    let self_cycle = json!({ "nodes": { "out": { "type": "sin", "x": "@out" } } });
    let two_node_cycle =
        json!({ "nodes": { "out": { "type": "sin", "x": "@soft" }, "soft": { "type": "blur", "input": "@out" } } });
    let recursive_subgraph = json!({
        "nodes": { "out": { "type": "#a" } },
        "subgraphs": { "a": { "nodes": { "inner": { "type": "#a" } }, "output": "@inner" } },
    });
    for (keys, phrase) in [
        (self_cycle, "cycle through `out`"),
        (two_node_cycle, "cycle through `out`, `soft`"),
        (recursive_subgraph, "contains itself, through `inner`"),
    ] {
        let errors = get_compile_errors(keys);
        assert_contains_all(&errors, &[phrase]);
        assert_eq!(errors.lines().filter(|line| line.starts_with("error")).count(), 1, "{errors}");
    }
}

#[test]
fn a_derivative_cannot_move_vertices() {
    let nodes = json!({
        "derivative": create_expression_node("dpdx(uv.x * uv.x)"),
        "mesh": { "type": "plane", "offset": "@derivative" },
        "out": { "type": "scene", "mesh": "@mesh" },
    });
    assert_contains_all(&get_compile_errors(json!({ "nodes": nodes })), &["node `derivative`", "moves vertices"]);
}

#[test]
fn a_long_loop_is_correct_or_an_error() {
    let source =
        "fn main(n: f32) -> f32 { var sum = 0.0; for (var i = 0.0; i < n; i += 1.0) { sum += 1.0; } return sum; }";
    let render_loop = |iteration_count: u32| {
        // The floor is 0, and keeps the loop in the shader.
        let limit = create_expression_node(&format!("{iteration_count}.0 + floor(uv.x)"));
        let keys = json!({ "nodes": { "limit": limit, "out": { "type": "./node.wgsl", "n": "@limit" } } });
        Frame::render_with_options(&create_node_file_graph(source, keys), Options::default(), [4, 4], 0.0)
    };
    assert_eq!(render_loop(50_000).unwrap().get_pixel(0, 0)[0], 50_000.0);
    assert_contains_all(&render_loop(100_000).unwrap_err().to_string(), &["more than 60000 iterations per pixel"]);
}
