//! Determining which sockets each node shows.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use effuse::library::{Definition, Output, Port};
use effuse::{Graph, Node, Type};

use crate::model::definitions::ScopeDefinitions;
use crate::model::scope::build_node_path;
use crate::model::session::OutputTypes;
use crate::model::socket::{OUTPUT_NODE, PARAMETERS_NODE, list_ports};

/// After this many inputs, those at their defaults are collapsed.
const ALWAYS_VISIBLE_INPUT_COUNT: usize = 4;

/// Everything that the graph view depends on.
#[derive(Clone, Copy, Debug)]
pub struct ViewSource<'a> {
    pub scope: &'a Graph,
    pub scope_path: &'a [String],
    pub definitions: &'a ScopeDefinitions,
    pub output_types: &'a OutputTypes,
    pub expanded_nodes: &'a BTreeSet<String>,
}

/// The required contents of one node view.
#[derive(Debug, Default)]
pub struct NodeDescriptor<'a> {
    pub name: &'a str,
    pub definition: Option<&'a Arc<Definition>>,
    pub inputs: Vec<Cow<'a, Port>>,
    pub outputs: Vec<OutputDescriptor<'a>>,
    pub collapsed_input_count: Option<usize>,
}

/// The required contents of one output socket.
#[derive(Debug)]
pub struct OutputDescriptor<'a> {
    pub name: &'a str,
    pub ty: Type,
}

pub fn describe_node<'a>(name: &'a str, node: &Node, source: ViewSource<'a>) -> NodeDescriptor<'a> {
    let definition = source.definitions.get_definition(&node.kind);
    let mut inputs = list_ports(node, definition.map(Arc::as_ref));
    let collapsed_input_count = collapse_inputs(&mut inputs, node, source.expanded_nodes.contains(name));

    let mut outputs = Vec::new();
    if let Some(definition) = definition {
        let inferred_types = source.output_types.get(&build_node_path(source.scope_path, name));
        for (index, output) in definition.outputs.iter().enumerate() {
            let inferred_type = inferred_types.and_then(|types| types.get(index).copied());
            outputs.push(OutputDescriptor { name: &output.name, ty: inferred_type.unwrap_or(output.ty) });
        }
    } else {
        // A placeholder, so that the wires from a node of an unknown type are visible.
        outputs.push(OutputDescriptor { name: Output::DEFAULT_NAME, ty: Type::Any });
    }
    NodeDescriptor { name, definition, inputs, outputs, collapsed_input_count }
}

/// Removes the collapsed inputs of `node` from `ports`. Returns their number, or `None` if the node has no expander.
fn collapse_inputs(ports: &mut Vec<Cow<Port>>, node: &Node, is_expanded: bool) -> Option<usize> {
    let total_count = ports.len();
    // An expander for a single input would save almost no space.
    if total_count <= ALWAYS_VISIBLE_INPUT_COUNT + 1 {
        return None;
    }
    if is_expanded {
        return Some(0);
    }
    let collapsible_ports = ports.split_off(ALWAYS_VISIBLE_INPUT_COUNT);
    ports.extend(collapsible_ports.into_iter().filter(|port| node.inputs.contains_key(&port.name)));
    Some(total_count - ports.len()).filter(|&collapsed_count| collapsed_count > 0)
}

pub fn describe_parameters_node(scope: &Graph) -> NodeDescriptor<'_> {
    let mut outputs = Vec::new();
    for (name, parameter) in &scope.params {
        outputs.push(OutputDescriptor { name, ty: parameter.ty.unwrap_or(Type::Any) });
    }
    NodeDescriptor { name: PARAMETERS_NODE, outputs, ..NodeDescriptor::default() }
}

pub fn describe_output_node(scope: &Graph) -> NodeDescriptor<'_> {
    let mut inputs = Vec::new();
    if scope.output.is_some() || scope.outputs.is_empty() {
        inputs.push(Cow::Owned(Port::new(Output::DEFAULT_NAME, Type::Any)));
    }
    for name in scope.outputs.keys() {
        inputs.push(Cow::Owned(Port::new(name, Type::Any)));
    }
    NodeDescriptor { name: OUTPUT_NODE, inputs, ..NodeDescriptor::default() }
}
