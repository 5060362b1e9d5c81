//! The definition of a node type.

use serde_json::{Map, Value};

use crate::frontend::{Intrinsic, NodeProgram, ParsedNode};
use crate::graph::{Graph, Node, Type};
use crate::port::{Output, Port};

/// The category of a user's node that is not in a directory of the catalog.
pub(super) const CUSTOM_CATEGORY: &str = "custom";
/// The conventional name of the input that a node modifies, which a bypassed node forwards.
const PRIMARY_INPUT_NAME: &str = "input";
/// The name of the input to which [`Intrinsic::EvaluateWithOffset`] adds its offset.
const POSITION_INPUT_NAME: &str = "p";

/// A node type.
#[derive(Debug)]
pub struct Definition {
    /// The type's name. For a node file or a subgraph file it is the file's stem.
    pub name: String,
    /// The catalog directory that contains the node, such as `noise`.
    pub category: String,
    /// A description, whose first sentence is a summary.
    pub help: String,
    /// The inputs, with the most important first.
    pub inputs: Vec<Port>,
    /// The outputs. A wire that names no output takes the first.
    pub outputs: Vec<Output>,
    /// The inputs of the node's example graph. A wire names a node type.
    pub(super) example_inputs: Map<String, Value>,
    pub(crate) body: Body,
    /// For a node that takes finite differences, the index of the input whose wire it offsets.
    pub(crate) offset_input: Option<usize>,
}

/// The implementation of a node type.
#[derive(Debug)]
pub(crate) enum Body {
    /// Code from a front end.
    Program(Box<NodeProgram>),
    Subgraph(Box<Graph>),
    /// The `expression` node. Each instance has its own code and ports.
    Expression,
    /// The `previous_frame` node. Its output does not depend on its input within a frame.
    PreviousFrame,
}

/// The part of a node's outputs that a wire selects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutputSelection<'s> {
    /// The index in [`Definition::outputs`].
    pub output_index: usize,
    /// The text after the output's name. It is not validated.
    pub swizzle: Option<&'s str>,
}

impl Definition {
    /// Creates the definition of a node that a front end has parsed.
    pub(super) fn from_parsed_node(name: &str, category: &str, node: ParsedNode) -> Self {
        let offset_input = if node.program.has_intrinsic(Intrinsic::EvaluateWithOffset) {
            node.inputs.iter().position(|port| port.name == POSITION_INPUT_NAME)
        } else {
            None
        };
        Self {
            name: name.to_owned(),
            category: category.to_owned(),
            help: node.help,
            inputs: node.inputs,
            outputs: node.outputs,
            example_inputs: node.example_inputs,
            body: Body::Program(Box::new(node.program)),
            offset_input,
        }
    }

    /// Creates the definition of a subgraph, whose parameters are the inputs.
    pub(super) fn from_graph(name: &str, graph: Graph) -> Self {
        let mut outputs = Vec::new();
        if graph.output.is_some() {
            outputs.push(Output::new(Output::DEFAULT_NAME, Type::Any));
        }
        outputs.extend(graph.outputs.keys().map(|output_name| Output::new(output_name, Type::Any)));
        Self {
            name: name.to_owned(),
            category: "subgraph".into(),
            help: graph.help.clone().unwrap_or_default(),
            inputs: graph.params.iter().map(|(param_name, param)| Port::from_param(param_name, param)).collect(),
            outputs,
            example_inputs: Map::new(),
            body: Body::Subgraph(Box::new(graph)),
            offset_input: None,
        }
    }

    /// Returns the input `name`.
    pub fn find_input(&self, name: &str) -> Option<&Port> {
        self.inputs.iter().find(|port| port.name == name)
    }

    /// Returns the name of the input that `node` forwards when it is bypassed.
    ///
    /// The candidates are the primary input, `input`, and the inputs that are not literals. Wires take precedence,
    /// then the primary input, then the order of the ports.
    pub fn find_bypass_input<'n>(&self, node: &'n Node) -> Option<&'n str> {
        let is_primary = |name: &str| name == PRIMARY_INPUT_NAME;
        let candidates = node.inputs.iter().filter(|(name, input)| is_primary(name) || input.as_literal().is_none());
        let (name, _) = candidates.min_by_key(|(name, input)| {
            let port_index = self.inputs.iter().position(|port| port.name == **name);
            (input.as_wire().is_none(), !is_primary(name), port_index)
        })?;
        Some(name)
    }

    /// Returns the first sentence of the help.
    pub fn get_summary(&self) -> &str {
        let period_offset = [". ", ".\n"].iter().filter_map(|sentence_end| self.help.find(sentence_end)).min();
        match period_offset {
            Some(offset) => &self.help[..=offset],
            None => &self.help,
        }
    }

    /// Whether this is the `expression` node, which accepts inputs of any name.
    pub fn is_expression(&self) -> bool {
        matches!(self.body, Body::Expression)
    }

    /// Whether this is the `previous_frame` node, through which wires may form a cycle.
    pub fn is_previous_frame(&self) -> bool {
        matches!(self.body, Body::PreviousFrame)
    }

    /// Returns the graph of a subgraph.
    pub fn as_subgraph(&self) -> Option<&Graph> {
        match &self.body {
            Body::Subgraph(graph) => Some(graph),
            _ => None,
        }
    }

    /// Splits the `selector` of a wire into an output and a swizzle. An output's name takes precedence over a swizzle
    /// with the same letters.
    pub fn resolve_selector<'s>(&self, selector: Option<&'s str>) -> OutputSelection<'s> {
        let first_output = OutputSelection { output_index: 0, swizzle: selector };
        let Some(selector) = selector else { return first_output };
        let (output_name, swizzle) = match selector.split_once('.') {
            Some((output_name, swizzle)) => (output_name, Some(swizzle)),
            None => (selector, None),
        };
        match self.outputs.iter().position(|output| output.name == output_name) {
            Some(output_index) => OutputSelection { output_index, swizzle },
            None => first_output,
        }
    }
}
