//! Fuzzes the text of a graph file. A graph that loads must also survive saving and loading unchanged.
#![no_main]

use effuse::Graph;
use effuse_fuzz::{check_graph, create_origin};

libfuzzer_sys::fuzz_target!(|text: &str| {
    match Graph::parse_from(text, create_origin(b"")) {
        Ok(graph) => {
            let saved = graph.to_json();
            let reloaded = Graph::parse_from(&saved, create_origin(b"")).expect("a saved graph must load");
            assert_eq!(reloaded.to_json(), saved);
            check_graph(&graph, text.len());
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});
