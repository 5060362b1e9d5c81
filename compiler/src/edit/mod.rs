//! Operations on a [`Graph`](crate::graph::Graph) for editors: edits that keep wires, parameters, tests and the layout
//! consistent, and the comparison that tells whether an edit requires recompilation.
//!
//! A function whose first parameter is `graph` works on one scope: a file's root graph or one of its embedded
//! subgraphs. A function whose first parameter is `file` takes the root graph, because it also uses the file's
//! embedded subgraphs; its `subgraph` parameter selects the scope, and `None` selects the root graph.

mod diff;
mod fragments;
mod names;
mod nodes;
mod params;
mod references;
#[cfg(feature = "fs")]
mod relocate;
mod subgraphs;
#[cfg(test)]
mod tests;
mod values;

pub use diff::{GraphDiff, LiteralChange, diff_graphs};
pub use fragments::{extract_nodes, merge_subgraphs, paste_nodes};
pub use names::create_node_name;
pub use nodes::{dissolve_node, remove_from_groups, remove_nodes, rename_node, would_create_cycle};
pub use params::{promote_input, remove_param, rename_param};
#[cfg(feature = "fs")]
pub use relocate::relocate_graph;
pub use subgraphs::{add_subgraph, collapse_into_subgraph};
pub use values::{check_param_value, get_param_port};

pub use crate::frontend::wgsl::find_variable_names;
pub use crate::graph::format_color;
pub use crate::link::is_wire_compatible;
pub use crate::port::EASINGS;
