//! Validates the values that a host gives to a graph's parameters.

use serde_json::Value;

use crate::diagnostic::suggest_name;
use crate::error::{Error, Result};
use crate::graph::{Graph, Type};
use crate::port::{Literal, Port};

/// Returns the parameter `name` of `graph` as a port. Fails if there is no such parameter.
pub fn get_param_port(graph: &Graph, name: &str) -> Result<Port> {
    let Some(param) = graph.params.get(name) else {
        let help = suggest_name(name, graph.params.keys().map(String::as_str));
        let help = help.as_deref().unwrap_or("no parameter has a similar name");
        return Err(Error::Argument(format!("the graph has no parameter `{name}`; {help}")));
    };
    Ok(Port::from_param(name, param))
}

/// Fails unless `graph` has a parameter `name` that accepts `value`.
pub fn check_param_value(graph: &Graph, name: &str, value: &Value) -> Result<()> {
    let port = get_param_port(graph, name)?;
    let mismatch = match port.ty {
        Type::Choice => port.find_choice_index(value).err(),
        Type::Image | Type::Model if value.is_string() => None,
        _ => Literal::parse(value, &port).err(),
    };
    let Some(diagnostic) = mismatch else { return Ok(()) };
    let help = diagnostic.remedy.unwrap_or_default();
    Err(Error::Argument(format!("parameter `{name}`: {}; {help}", diagnostic.message)))
}
