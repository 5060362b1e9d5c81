//! Edits to the inputs of nodes and to the parameters of the open scope.

use std::collections::BTreeSet;

use effuse::edit::{self, find_variable_names};
use effuse::graph::Input;
use effuse::library::Port;
use effuse::{Graph, Node};

use super::Session;
use crate::model::action::ParameterChange;
use crate::model::error::{EditError, EditResult};
use crate::model::socket::{InputPath, OUTPUT_NODE, find_input, is_connection};

/// The input that holds the code of an expression node.
const CODE_INPUT: &str = "code";

impl Session {
    /// Assigns `input` to `target`, or resets `target` to its default if `input` is `None`.
    pub fn set_input(&mut self, target: &InputPath, input: Option<Input>) -> EditResult {
        self.edit_scope(|scope| {
            if let Some(node) = scope.nodes.get_mut(&target.node) {
                set_node_input(node, &target.port, input);
            } else if target.node == OUTPUT_NODE {
                set_graph_output(scope, &target.port, input);
            }
        })
    }

    /// Assigns the value of `old_target` to `new_target`, and resets `old_target`.
    pub fn move_input(&mut self, old_target: &InputPath, new_target: &InputPath) -> EditResult {
        let input = find_input(self.get_scope(), &old_target.node, &old_target.port).cloned();
        self.set_input(old_target, None)?;
        self.set_input(new_target, input)
    }

    /// Assigns `code` to `target`, adds an input for each new variable in it, and removes unused literal inputs.
    pub fn set_code(&mut self, target: &InputPath, code: Input) -> EditResult {
        self.set_input(target, Some(code))?;
        self.edit_scope(|scope| {
            let Some(node) = scope.nodes.get_mut(&target.node) else { return };
            let Some(variables) = collect_code_variables(node) else { return };
            node.inputs.retain(|name, input| name == CODE_INPUT || is_connection(input) || variables.contains(name));
            // The key `type` of a node holds its type, so it cannot be an input.
            for name in variables.into_iter().filter(|name| name != "type") {
                node.inputs.entry(name).or_insert(0.into());
            }
        })
    }

    pub fn promote_input(&mut self, node: &str, port: &Port) -> EditResult {
        self.edit_scope(|scope| {
            edit::promote_input(scope, node, port);
        })
    }

    pub fn edit_parameter(&mut self, name: &str, change: ParameterChange) -> EditResult {
        self.edit_scope(|scope| {
            let Some(parameter) = scope.params.get_mut(name) else { return };
            match change {
                ParameterChange::Default(default) => parameter.default = Some(default),
                ParameterChange::Help(help) => parameter.help = help,
                ParameterChange::Range { min, max } => {
                    parameter.min = Some(min);
                    parameter.max = Some(max);
                }
            }
        })
    }

    pub fn rename_parameter(&mut self, old_name: &str, new_name: &str) -> EditResult {
        let result =
            self.edit_file(|file, scope_name| edit::rename_param(file, scope_name, old_name, new_name.trim()))?;
        result.map_err(|error| EditError::InvalidName(error.to_string()))
    }

    pub fn remove_parameter(&mut self, name: &str) -> EditResult {
        self.edit_scope(|scope| edit::remove_param(scope, name))
    }
}

fn set_node_input(node: &mut Node, port: &str, input: Option<Input>) {
    match input {
        Some(input) => node.inputs.insert(port.to_owned(), input),
        // The inputs of an expression have no defaults, so one that its code uses is reset to zero.
        None if is_code_variable(node, port) => node.inputs.insert(port.to_owned(), 0.into()),
        None => node.inputs.remove(port),
    };
}

fn set_graph_output(graph: &mut Graph, name: &str, input: Option<Input>) {
    match graph.outputs.get_mut(name) {
        // Other graphs may be wired to a named output, so it is never removed.
        Some(output) => *output = input.unwrap_or(0.into()),
        None => graph.output = input,
    }
}

fn is_code_variable(node: &Node, name: &str) -> bool {
    node.kind == "expression" && collect_code_variables(node).is_some_and(|variables| variables.contains(name))
}

/// Returns `None` if `node` has no code.
fn collect_code_variables(node: &Node) -> Option<BTreeSet<String>> {
    let code = node.inputs.get(CODE_INPUT)?.as_literal()?.as_str()?;
    Some(find_variable_names(code).into_iter().map(str::to_owned).collect())
}
