//! Fuzzes the contents of a user's node file.
#![no_main]

use effuse::{Graph, Node};
use effuse_fuzz::{check_graph, create_origin};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut graph = Graph { origin: create_origin(bytes), output: Some("@node".into()), ..Graph::default() };
    graph.add("node", Node::new("./node.wgsl"));
    check_graph(&graph, bytes.len());
});
