//! Adding, removing and renaming parameters.

use serde_json::Value;

use super::names::{RESERVED_INPUT_NAMES, create_unique_name, rename_key};
use super::references::{list_inputs_mut, list_instances_mut, reset_inputs};
use crate::error::{Error, Result};
use crate::graph::{Graph, Input, Param, Type};
use crate::port::Port;

/// Replaces the input `port` of the node `node_name` with a new parameter, whose default is the input's current value.
/// Returns the parameter's name.
pub fn promote_input(graph: &mut Graph, node_name: &str, port: &Port) -> String {
    let param_name = create_unique_name(&port.name, |name| graph.params.contains_key(name));
    let Some(node) = graph.nodes.get_mut(node_name) else { return param_name };
    let previous_input = node.inputs.insert(port.name.clone(), Input::Param(param_name.clone()));
    let value = previous_input.iter().chain(&port.default).find_map(Input::as_literal).cloned();
    let param = Param {
        ty: Some(infer_param_type(port, value.as_ref())),
        default: value.map(Input::Literal),
        min: port.range.map(|[min, _]| min),
        max: port.range.map(|[_, max]| max),
        choices: port.choices.clone(),
        help: if port.help.is_empty() { None } else { Some(port.help.clone()) },
        ..Param::default()
    };
    graph.params.insert(param_name.clone(), param);
    param_name
}

/// Returns the type of `port`. For [`Type::Any`], returns the type of `value`, or else [`Type::Float`].
fn infer_param_type(port: &Port, value: Option<&Value>) -> Type {
    if port.ty != Type::Any {
        return port.ty;
    }
    value.and_then(Type::parse_numbers).map_or(Type::Float, |(value_type, _)| value_type)
}

/// Removes the parameter `name`, and replaces its uses with its default.
pub fn remove_param(graph: &mut Graph, name: &str) {
    let reference = Input::Param(name.to_owned());
    if let Some(default) = graph.params.remove(name).and_then(|param| param.default) {
        replace_inputs(graph, &reference, &default);
    }
    reset_inputs(graph, |input| *input == reference);
    for test_case in graph.tests.values_mut() {
        test_case.set.remove(name);
    }
}

/// Renames a parameter of the scope `subgraph`, and updates its uses throughout `file`. Fails if `new_name` is
/// reserved or taken.
pub fn rename_param(file: &mut Graph, subgraph: Option<&str>, old_name: &str, new_name: &str) -> Result<()> {
    let Some(scope) = file.get_scope_mut(subgraph) else { return Ok(()) };
    let is_reserved =
        new_name.is_empty() || RESERVED_INPUT_NAMES.contains(&new_name) || new_name.starts_with(['$', '#']);
    let is_taken = new_name != old_name && scope.params.contains_key(new_name);
    if is_reserved || is_taken {
        return Err(Error::Argument(format!("`{new_name}` cannot name a parameter: it is taken or reserved")));
    }
    rename_key(&mut scope.params, old_name, new_name);
    replace_inputs(scope, &Input::Param(old_name.to_owned()), &Input::Param(new_name.to_owned()));
    for test_case in scope.tests.values_mut() {
        if let Some(value) = test_case.set.remove(old_name) {
            test_case.set.insert(new_name.to_owned(), value);
        }
    }
    if let Some(subgraph_name) = subgraph {
        for instance in list_instances_mut(file, subgraph_name) {
            rename_key(&mut instance.inputs, old_name, new_name);
        }
    }
    Ok(())
}

fn replace_inputs(graph: &mut Graph, old_input: &Input, new_input: &Input) {
    for input in list_inputs_mut(graph) {
        if input == old_input {
            *input = new_input.clone();
        }
    }
}
