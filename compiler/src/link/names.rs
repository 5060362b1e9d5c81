//! Name resolution within one scope.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::linked_graph::{InputSource, NodeOutput};
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::graph::{Graph, Input, Wire};
use crate::ir::NodeId;
use crate::library::Definition;

/// A node whose type has been looked up, and whose inputs may not be connected yet.
pub(super) struct Declaration {
    /// For a subgraph node, the first of consecutive passthrough nodes, one for each output.
    pub id: NodeId,
    /// `None` if the type has an error, which has been reported.
    pub definition: Option<Arc<Definition>>,
    pub is_bypassed: bool,
}

/// The nodes and parameters that the inputs in one scope can refer to.
pub(super) struct SymbolTable<'g> {
    pub graph: &'g Graph,
    pub nodes: FxHashMap<&'g str, Declaration>,
    pub params: FxHashMap<&'g str, NodeId>,
}

impl SymbolTable<'_> {
    pub fn resolve_input(&self, input: &Input) -> Result<InputSource, Diagnostic> {
        match input {
            Input::Literal(value) => Ok(InputSource::Literal(value.clone())),
            Input::Param(name) => self.resolve_param(name),
            Input::Wire(wire) => self.resolve_wire(wire),
        }
    }

    fn resolve_param(&self, name: &str) -> Result<InputSource, Diagnostic> {
        let Some(&node) = self.params.get(name) else {
            return Err(Diagnostic::new(DiagnosticCode::UnknownParameter, format!("there is no parameter `{name}`"))
                .with_help(r#"declare it under "params""#)
                .with_suggestion(name, self.graph.params.keys().map(String::as_str)));
        };
        Ok(InputSource::Wire { output: NodeOutput::from_single_output_node(node), swizzle: None })
    }

    fn resolve_wire(&self, wire: &Wire) -> Result<InputSource, Diagnostic> {
        let Some(declaration) = self.nodes.get(wire.node.as_str()) else {
            return Err(Diagnostic::new(DiagnosticCode::UnknownNode, format!("there is no node `{}`", wire.node))
                .with_help(r#"add it under "nodes""#)
                .with_suggestion(&wire.node, self.graph.nodes.keys().map(String::as_str)));
        };
        let Some(definition) = &declaration.definition else { return Ok(InputSource::Invalid) };
        let selection = definition.resolve_selector(wire.selector.as_deref());
        if let Some(selector) = selection.swizzle
            && !is_valid_swizzle(selector)
        {
            let message = format!("`{}` has no output or swizzle `{selector}`", wire.node);
            return Err(Diagnostic::new(DiagnosticCode::UnknownOutput, message)
                .with_suggestion(selector, definition.outputs.iter().map(|output| output.name.as_str())));
        }
        let output = if declaration.is_bypassed {
            NodeOutput::from_single_output_node(declaration.id)
        } else if definition.as_subgraph().is_some() {
            NodeOutput::from_single_output_node(get_output_node(declaration.id, selection.output_index))
        } else {
            NodeOutput { node: declaration.id, index: selection.output_index }
        };
        Ok(InputSource::Wire { output, swizzle: selection.swizzle.map(str::to_owned) })
    }
}

/// Returns the passthrough node for the output at `output_index` of a scope, given that for its first output.
pub(super) fn get_output_node(first_output: NodeId, output_index: usize) -> NodeId {
    NodeId::from_index(first_output.to_index() + output_index)
}

/// Returns whether `selector` is one to four letters, either all of `xyzw` or all of `rgba`.
fn is_valid_swizzle(selector: &str) -> bool {
    let uses_only = |letters: &str| selector.chars().all(|letter| letters.contains(letter));
    (1..=4).contains(&selector.len()) && (uses_only("xyzw") || uses_only("rgba"))
}
