//! The steps that every output of the compiler starts with: linking and lowering.

use crate::error::{Error, Result};
use crate::graph::Graph;
use crate::ir::NodeError;
use crate::library::Library;
use crate::link::{DiagnosticSink, LinkedGraph, link_graph};
use crate::lower::{LoweredGraph, lower_graph};
use crate::options::Options;

/// A graph after linking and lowering. Both steps continue past errors, so that all of them are reported.
pub(crate) struct Lowering<'a> {
    pub linked: LinkedGraph<'a>,
    pub lowered: LoweredGraph,
    graph: &'a Graph,
    sink: DiagnosticSink,
}

impl<'a> Lowering<'a> {
    pub fn new(graph: &'a Graph, options: &'a Options, library: &mut Library) -> Self {
        let mut sink = DiagnosticSink::default();
        let linked = link_graph(graph, options, library, &mut sink);
        let lowered = lower_graph(&linked, options, &mut sink);
        Self { linked, lowered, graph, sink }
    }

    /// Calls `build` unless there are errors. Diagnostics are sorted by line, with those in the graph's own file first.
    pub fn build_with<T>(self, build: impl FnOnce(&LinkedGraph, LoweredGraph) -> Result<T, NodeError>) -> Result<T> {
        let Self { linked, lowered, graph, mut sink } = self;
        if sink.diagnostics.is_empty() {
            match build(&linked, lowered) {
                Ok(result) => return Ok(result),
                Err(error) => sink.report_at_node(&linked, error.node, None, error.diagnostic),
            }
        }
        sink.diagnostics.sort_by_key(|diagnostic| {
            diagnostic.location.as_ref().map(|location| (location.file != graph.origin.path, location.line))
        });
        Err(Error::Graph(sink.diagnostics))
    }
}
