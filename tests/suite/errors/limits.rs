//! Input that exceeds a limit is rejected with a message that names the limit.

use effuse::{Graph, Options, limits};
use serde_json::{Map, Value, json};

use crate::support::{
    Frame, assert_contains_all, build_expression_graph, build_node_chain, create_expression_node, get_compile_errors,
    parse_graph,
};

#[track_caller]
fn get_parse_error(text: &str) -> String {
    Graph::parse(text).unwrap_err().to_string()
}

#[track_caller]
fn get_render_error(keys: Value, size: [u32; 2]) -> String {
    Frame::render_with_options(&parse_graph(keys), Options::default(), size, 0.0).unwrap_err().to_string()
}

#[test]
fn a_graph_file_has_a_maximum_length_value_count_and_depth() {
    assert_contains_all(&get_parse_error(&" ".repeat(limits::MAX_GRAPH_BYTES + 1)), &["limit of 32 MiB"]);
    assert_contains_all(&get_parse_error(&"1,".repeat(limits::MAX_GRAPH_VALUE_COUNT + 1)), &["2000000 values"]);
    assert_contains_all(&get_parse_error(&format!("{{ \"effuse\": 1, \"x\": {}", "[".repeat(100_000))), &["nest"]);
}

/// Returns a graph with `depth` levels of subgraphs, each of which has `instance_count` instances of the next.
fn build_nested_subgraphs(depth: usize, instance_count: usize) -> Value {
    let build_level = |level: usize| {
        let mut nodes = Map::new();
        for index in 0..instance_count {
            nodes.insert(format!("instance{index}"), json!({ "type": format!("#level{level}") }));
        }
        json!({ "nodes": nodes, "output": "@instance0" })
    };
    let mut keys = build_level(0);
    for level in 0..depth {
        keys["subgraphs"][format!("level{level}")] = build_level(level + 1);
    }
    keys["subgraphs"][format!("level{depth}")] = json!({ "output": 1 });
    keys
}

#[test]
fn subgraphs_have_a_maximum_node_count_and_depth() {
    let node_limit = format!("limit of {} nodes", limits::MAX_NODE_COUNT);
    assert_contains_all(&get_compile_errors(build_nested_subgraphs(40, 2)), &[&node_limit]);
    assert_contains_all(&get_compile_errors(build_nested_subgraphs(100, 1)), &["nest past the limit of 64"]);
}

#[test]
fn an_expression_has_a_maximum_depth_and_operator_count() {
    let deep_code = format!("{}t{}", "(".repeat(5000), ")".repeat(5000));
    assert_contains_all(&get_compile_errors(build_expression_graph(&deep_code)), &["limit of 48 nested brackets"]);
    let long_code = "t + ".repeat(50_000);
    assert_contains_all(&get_compile_errors(build_expression_graph(&long_code)), &["limit of 1000 operators"]);
}

#[test]
fn nested_finite_differences_exceed_the_operation_limit() {
    let mut keys = json!({ "nodes": { "n0": { "type": "fbm" } }, "output": "@n40" });
    for index in 1..=40 {
        let height = format!("@n{}.x", index - 1);
        let epsilon = 0.001 * f64::from(index);
        keys["nodes"][format!("n{index}")] =
            json!({ "type": "finite_difference_normal", "height": height, "epsilon": epsilon });
    }
    assert_contains_all(&get_compile_errors(keys), &["limit of 1000000 operations", "`buffer`"]);
}

#[test]
fn a_long_chain_of_buffers_exceeds_the_pass_limit() {
    for buffer_count in [1100, 5000] {
        let mut nodes = vec![create_expression_node("uv")];
        nodes.extend(vec![json!({ "type": "buffer" }); buffer_count]);
        assert_contains_all(&get_compile_errors(build_node_chain(nodes)), &["limit of 1024 passes", "fewer"]);
    }
}

#[test]
fn a_frame_has_a_maximum_dimension() {
    assert_contains_all(&get_render_error(build_expression_graph("uv.x"), [100_000, 1]), &["pixels per dimension"]);
}

#[test]
fn large_buffers_exceed_the_texture_memory_limit() {
    let mut keys = json!({ "nodes": { "sum0": create_expression_node("vec4f(uv, uv * t)") }, "output": "@sum12" });
    for index in 1..=12 {
        let previous_sum = format!("@sum{}", index - 1);
        keys["nodes"][format!("buffer{index}")] = json!({ "type": "buffer", "input": previous_sum, "scale": 8000 });
        keys["nodes"][format!("sum{index}")] =
            json!({ "type": "add", "a": previous_sum, "b": format!("@buffer{index}") });
    }
    assert_contains_all(&get_render_error(keys, [1, 1]), &["MiB of textures", "smaller size"]);
}
