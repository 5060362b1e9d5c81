//! The linker: from a graph and the files that it references to one flat list of nodes.
//!
//! It resolves node types, wires and parameters, expands every use of a subgraph into a scope of its own, and sorts the
//! nodes topologically. An error is reported and leaves an invalid node behind, so that one run finds all errors.

mod compatibility;
mod diagnostic_sink;
mod document_checks;
mod linked_graph;
mod linker;
mod names;
mod nodes;
mod order;

pub use self::compatibility::is_wire_compatible;
pub(crate) use self::diagnostic_sink::DiagnosticSink;
pub(crate) use self::linked_graph::{Document, InputSource, LinkedGraph, NodeKind, NodeOutput, Section};
pub(crate) use self::linker::link_graph;
