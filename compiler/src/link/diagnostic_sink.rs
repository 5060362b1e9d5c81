//! Collects diagnostics, and gives each its node path and source location.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::linked_graph::{LinkedGraph, Scope, Section};
use crate::diagnostic::{Diagnostic, Location};
use crate::graph::KeyLocations;
use crate::ir::NodeId;
use crate::limits;
use crate::port::Output;

/// The key of a node that names its type. Errors are located at it as they are at an input.
pub(super) const TYPE_KEY: &str = "type";

/// The diagnostics of one compilation, without duplicates.
#[derive(Default)]
pub(crate) struct DiagnosticSink {
    pub diagnostics: Vec<Diagnostic>,
    /// For each graph file that has a diagnostic. Finding the locations parses the file again.
    key_locations: FxHashMap<PathBuf, KeyLocations>,
}

impl DiagnosticSink {
    /// Returns whether further diagnostics are dropped, so that the caller can stop.
    pub fn is_full(&self) -> bool {
        self.diagnostics.len() >= limits::MAX_DIAGNOSTIC_COUNT
    }

    /// Reports an error in `node`, or in its key `input`. A parameter or an output is named in the message.
    pub fn report_at_node(
        &mut self,
        linked: &LinkedGraph,
        node: NodeId,
        input: Option<&str>,
        mut diagnostic: Diagnostic,
    ) {
        let location = &linked.nodes[node].location;
        let name = location.name.as_str();
        let key_path = match location.section {
            Section::Nodes => {
                diagnostic.node.push(name.to_owned());
                diagnostic.input = input.filter(|&input| input != TYPE_KEY).map(str::to_owned);
                ["nodes", name].into_iter().chain(input).collect()
            }
            Section::Params => {
                diagnostic.message = format!("parameter `{name}`: {}", diagnostic.message);
                vec!["params", name, "default"]
            }
            Section::Outputs if name == Output::DEFAULT_NAME => {
                diagnostic.message = format!("the output: {}", diagnostic.message);
                vec!["output"]
            }
            Section::Outputs => {
                diagnostic.message = format!("output `{name}`: {}", diagnostic.message);
                vec!["outputs", name]
            }
            Section::Implicit => Vec::new(),
        };
        self.report_at_key(linked.get_node_scope(node), &key_path, diagnostic);
    }

    /// Reports an error at `key_path` in the graph of `scope`. A diagnostic that has a location keeps it.
    pub(super) fn report_at_key(&mut self, scope: &Scope, key_path: &[&str], mut diagnostic: Diagnostic) {
        if self.is_full() {
            return;
        }
        diagnostic.node.splice(..0, scope.subgraph_path.iter().cloned());
        if diagnostic.location.is_none() {
            diagnostic.location = self.find_key_location(scope, key_path).map(Box::new);
        }
        if !self.diagnostics.iter().any(|existing| is_duplicate(existing, &diagnostic)) {
            self.diagnostics.push(diagnostic);
        }
    }

    fn find_key_location(&mut self, scope: &Scope, key_path: &[&str]) -> Option<Location> {
        let origin = &scope.file.origin;
        let locations = self.key_locations.entry(origin.path.clone()).or_insert_with(|| KeyLocations::new(origin));
        let subgraph_keys = scope.subgraph_name.iter().flat_map(|name| ["subgraphs", name]);
        locations.find_location(subgraph_keys.chain(key_path.iter().copied()))
    }
}

/// Ignores the subgraph path, so that an error in a subgraph is reported once however often the subgraph is used.
fn is_duplicate(first: &Diagnostic, second: &Diagnostic) -> bool {
    first.location == second.location && first.message == second.message && first.node.last() == second.node.last()
}
