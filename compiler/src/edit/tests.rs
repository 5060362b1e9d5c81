//! Each edit, from a graph's text before it to its text after it.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::*;
use crate::graph::Graph;

fn parse_graph(mut keys: Value) -> Graph {
    keys["effuse"] = 1.into();
    Graph::parse(&keys.to_string()).unwrap()
}

fn create_name_set<const N: usize>(names: [&str; N]) -> BTreeSet<String> {
    names.into_iter().map(String::from).collect()
}

#[track_caller]
fn assert_graph_matches(graph: &Graph, expected_keys: Value) {
    assert_eq!(graph.to_json(), parse_graph(expected_keys).to_json());
}

#[test]
fn removing_a_node_resets_the_inputs_that_it_was_wired_to() {
    let mut graph = parse_graph(json!({
        "nodes": {
            "noise": { "type": "fbm" },
            "soft": { "type": "blur", "input": "@noise" },
            "half": { "type": "expression", "code": "0.5 * a", "a": "@noise" },
        },
        "output": "@noise",
        "outputs": { "raw": "@noise" },
        "layout": { "noise": [0, 0], ".frames": [{ "title": "Source", "nodes": ["noise"] }] },
    }));
    remove_nodes(&mut graph, &create_name_set(["noise"]));
    let nodes = json!({ "soft": { "type": "blur" }, "half": { "type": "expression", "code": "0.5 * a", "a": 0 } });
    assert_graph_matches(&graph, json!({ "nodes": nodes, "outputs": { "raw": 0 } }));
}

#[test]
fn dissolving_a_node_keeps_the_swizzles_of_its_consumers() {
    let nodes = json!({ "uv": { "type": "uv" }, "soft": { "type": "blur", "input": "@uv" } });
    let mut graph = parse_graph(json!({ "nodes": nodes, "output": "@soft.out.y", "outputs": { "all": "@soft.out" } }));
    dissolve_node(&mut graph, "soft", "input");
    let expected = json!({ "nodes": { "uv": { "type": "uv" } }, "output": "@uv.y", "outputs": { "all": "@uv" } });
    assert_graph_matches(&graph, expected);
}

#[test]
fn renaming_a_subgraph_param_updates_its_instances() {
    let build_keys = |name: &str| {
        let subgraph = json!({ "params": { name: { "type": "float" } }, "output": format!("${name}") });
        let nodes = json!({ "instance": { "type": "#part", name: 2 }, "other": { "type": "sin", "x": 1 } });
        json!({ "nodes": nodes, "subgraphs": { "part": subgraph } })
    };
    let mut graph = parse_graph(build_keys("x"));
    assert!(rename_param(&mut graph, Some("part"), "x", "type").is_err());
    rename_param(&mut graph, Some("part"), "x", "amount").unwrap();
    assert_graph_matches(&graph, build_keys("amount"));
}

#[test]
fn pasting_renames_conflicting_nodes_and_subgraphs() {
    let mut graph =
        parse_graph(json!({ "nodes": { "first": { "type": "#part" } }, "subgraphs": { "part": { "output": 1 } } }));
    let fragment = parse_graph(json!({
        "nodes": { "first": { "type": "#part" }, "sum": { "type": "add", "a": "@first", "b": "@missing" } },
        "subgraphs": { "part": { "output": 2 } },
        "layout": { "first": [10, 20] },
    }));
    assert_eq!(paste_nodes(&mut graph, None, fragment, [1.0, 2.0]), create_name_set(["first_2", "sum"]));
    let expected = json!({
        "nodes": {
            "first": { "type": "#part" },
            "first_2": { "type": "#part_2" },
            "sum": { "type": "add", "a": "@first_2" },
        },
        "subgraphs": { "part": { "output": 1 }, "part_2": { "output": 2 } },
        "layout": { "first_2": [11, 22] },
    });
    assert_graph_matches(&graph, expected);
}

#[test]
fn collapsing_turns_crossing_wires_into_params_and_outputs() {
    let params = json!({ "sigma": { "type": "float", "default": 2 } });
    let mut graph = parse_graph(json!({
        "params": params,
        "nodes": { "uv": { "type": "uv" }, "soft": { "type": "blur", "input": "@uv.x", "sigma": "$sigma" } },
        "output": "@soft",
    }));
    assert_eq!(collapse_into_subgraph(&mut graph, None, &create_name_set(["soft"])).as_deref(), Some("group"));
    let subgraph = json!({
        "params": { "sigma": params["sigma"], "uv": { "type": "any" } },
        "nodes": { "soft": { "type": "blur", "input": "$uv", "sigma": "$sigma" } },
        "outputs": { "soft": "@soft" },
    });
    let expected = json!({
        "params": params,
        "nodes": { "uv": { "type": "uv" }, "group": { "type": "#group", "uv": "@uv.x", "sigma": "$sigma" } },
        "output": "@group.soft",
        "subgraphs": { "group": subgraph },
    });
    assert_graph_matches(&graph, expected);
}

#[test]
fn only_a_cycle_without_previous_frame_is_reported() {
    let graph = parse_graph(json!({ "nodes": {
        "first": { "type": "add" },
        "second": { "type": "sin", "x": "@first" },
        "delayed": { "type": "previous_frame", "input": "@second" },
    } }));
    assert!(would_create_cycle(&graph, "second", "first"));
    assert!(!would_create_cycle(&graph, "first", "second"));
    assert!(!would_create_cycle(&graph, "delayed", "first"));
}
