//! The inputs and outputs of nodes, identified by name.
//!
//! The editor shows a graph's parameters and outputs as two *boundary nodes*. Their names contain a dot, which a valid
//! node name cannot, and are also the keys of their positions in the graph's layout.

use std::borrow::Cow;

use effuse::graph::Input;
use effuse::library::{Definition, Output, Port};
use effuse::{Graph, Node, Type};

/// The boundary node that has an output for each parameter of the graph.
pub const PARAMETERS_NODE: &str = ".params";
/// The boundary node that has an input for each output of the graph.
pub const OUTPUT_NODE: &str = ".output";

/// An input of a node in the open scope.
#[derive(Clone, Debug, PartialEq)]
pub struct InputPath {
    pub node: String,
    pub port: String,
}

impl InputPath {
    pub fn new(node: impl Into<String>, port: impl Into<String>) -> Self {
        Self { node: node.into(), port: port.into() }
    }
}

/// An output of a node in the open scope.
#[derive(Clone, Debug, PartialEq)]
pub struct OutputPath {
    pub node: String,
    pub output: String,
}

impl OutputPath {
    pub fn new(node: impl Into<String>, output: impl Into<String>) -> Self {
        Self { node: node.into(), output: output.into() }
    }
}

/// An input or an output.
#[derive(Clone, Debug, PartialEq)]
pub enum SocketPath {
    Input(InputPath),
    Output(OutputPath),
}

pub fn is_boundary_node(name: &str) -> bool {
    name == PARAMETERS_NODE || name == OUTPUT_NODE
}

/// Returns whether the editor shows a node named `name` for `graph`, counting boundary nodes.
pub fn contains_node(graph: &Graph, name: &str) -> bool {
    match name {
        PARAMETERS_NODE => !graph.params.is_empty(),
        OUTPUT_NODE => true,
        _ => graph.nodes.contains_key(name),
    }
}

/// Returns the value that `graph` assigns to the input `port` of `node`, or `None` if the input has its default.
pub fn find_input<'g>(graph: &'g Graph, node: &str, port: &str) -> Option<&'g Input> {
    if node != OUTPUT_NODE {
        return graph.nodes.get(node)?.inputs.get(port);
    }
    match graph.outputs.get(port) {
        None if port == Output::DEFAULT_NAME => graph.output.as_ref(),
        named_output => named_output,
    }
}

/// Returns whether `input` is a wire or a parameter reference.
pub fn is_connection(input: &Input) -> bool {
    input.as_literal().is_none()
}

/// Returns the ports of `definition`, followed by one for each input of `node` that it does not declare, so that the
/// editor hides nothing that is in the file.
pub fn list_ports<'d>(node: &Node, definition: Option<&'d Definition>) -> Vec<Cow<'d, Port>> {
    let declared_ports = definition.map_or(&[][..], |definition| &definition.inputs);
    let mut ports: Vec<_> = declared_ports.iter().map(Cow::Borrowed).collect();
    for name in node.inputs.keys() {
        if declared_ports.iter().all(|port| port.name != *name) {
            ports.push(Cow::Owned(Port::new(name, Type::Any)));
        }
    }
    ports
}
