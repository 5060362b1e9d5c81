//! Fuzzes the code of an `expression` node, whose inputs are a vector, a varying float, the time and a constant.
#![no_main]

use effuse::{Graph, Node};
use effuse_fuzz::check_graph;

libfuzzer_sys::fuzz_target!(|code: &str| {
    let mut graph = Graph { output: Some("@node".into()), ..Graph::default() };
    let node = Node::new("expression").with("p", "@uv").with("x", "@uv.x").with("t", "@time").with("k", 0);
    graph.add("uv", Node::new("uv")).add("time", Node::new("time"));
    graph.add("node", node.with("code", effuse::graph::Input::Literal(code.into())));
    check_graph(&graph, code.len());
});
