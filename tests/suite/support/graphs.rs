//! Builds graphs from JSON.
//!
//! A test describes a graph by its `keys`: the top-level keys of a graph file, which [`build_document`] completes.

use std::path::Path;

use effuse::{Graph, Options, Origin};
use serde_json::{Value, json};

/// Adds to `keys` the format version and, unless it has them, the output `@out` and the nodes `uv`, `pixel` and `time`.
pub fn build_document(mut keys: Value) -> Value {
    keys["effuse"] = 1.into();
    if keys["output"].is_null() {
        keys["output"] = "@out".into();
    }
    for name in ["uv", "pixel", "time"] {
        if keys["nodes"][name].is_null() {
            keys["nodes"][name] = json!({ "type": name });
        }
    }
    keys
}

#[track_caller]
pub fn parse_graph(keys: Value) -> Graph {
    Graph::parse(&format!("{:#}", build_document(keys))).unwrap_or_else(|error| panic!("{error}"))
}

/// Returns the text of the errors with which the graph of `keys` is rejected.
#[track_caller]
pub fn get_compile_errors(keys: Value) -> String {
    let text = format!("{:#}", build_document(keys));
    let result = Graph::parse(&text).and_then(|graph| effuse::compile(&graph, &Options::default()));
    result.expect_err("the graph should be rejected").to_string()
}

/// Returns an `expression` node whose `code` may use `uv`, `pixel` and `t`.
pub fn create_expression_node(code: &str) -> Value {
    json!({ "type": "expression", "code": code, "uv": "@uv", "pixel": "@pixel", "t": "@time" })
}

/// Returns the keys of a graph whose only node, `n0`, is the expression `code`.
pub fn build_expression_graph(code: &str) -> Value {
    build_node_chain([create_expression_node(code)])
}

/// Returns the keys of a graph in which each of `nodes` is the `input` of the next. Their names are `n<index>`.
pub fn build_node_chain(nodes: impl IntoIterator<Item = Value>) -> Value {
    let mut keys = json!({ "nodes": {} });
    for (index, mut node) in nodes.into_iter().enumerate() {
        if index > 0 {
            node["input"] = format!("@n{}", index - 1).into();
        }
        keys["nodes"][format!("n{index}")] = node;
        keys["output"] = format!("@n{index}").into();
    }
    keys
}

/// Returns an origin at which every path holds `contents`.
pub fn create_constant_origin(contents: impl Into<Vec<u8>>) -> Origin {
    let contents = contents.into();
    Origin::new("graph.json", move |_: &Path| Ok(contents.clone()))
}

/// Returns the graph of `keys`, in which the type `./node.wgsl` is the node file `source`.
#[track_caller]
pub fn create_node_file_graph(source: &str, keys: Value) -> Graph {
    Graph { origin: create_constant_origin(source), ..parse_graph(keys) }
}
