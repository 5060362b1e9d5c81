//! Parses the value of a `--set`, as people type it in a shell.

use std::path::Path;

use effuse::edit::get_param_port;
use effuse::graph::parse_color;
use effuse::{Error, Graph, Result, Type};
use serde_json::Value;

/// The length of `rgba` in hex. Up to it, a run of digits is also a plausible number.
const MAX_SHORT_HEX_LENGTH: usize = 4;

/// Converts `text` to the JSON that a graph file would hold for the parameter `name`.
pub fn parse_param_value(graph: &Graph, name: &str, text: &str) -> Result<Value> {
    match get_param_port(graph, name)?.ty {
        // On the command line a path is relative to the working directory, not to the graph.
        ty if ty.is_file() => Ok(graph.origin.format_path(Path::new(text)).into()),
        Type::Choice => Ok(text.into()),
        Type::Color => parse_color_argument(name, text),
        _ => Ok(parse_literal(text)),
    }
}

/// Like [`parse_literal`]. The `#` of a hex color is optional, since it starts a comment in a shell.
fn parse_color_argument(name: &str, text: &str) -> Result<Value> {
    let hex_color = format!("#{text}");
    if parse_color(&hex_color).is_none() {
        return Ok(parse_literal(text));
    }
    if text.len() <= MAX_SHORT_HEX_LENGTH && text.parse::<u32>().is_ok_and(|number| number != 0) {
        return Err(Error::Argument(format!(
            "parameter `{name}`: {text} could be a hex color or a gray level; write '{hex_color}' or {text}.0"
        )));
    }
    Ok(hex_color.into())
}

/// Parses JSON, or else a list of numbers such as `.5,1`. Any other text is a string.
fn parse_literal(text: &str) -> Value {
    if let Ok(value) = serde_json::from_str(text) {
        return value;
    }
    let numbers: Option<Vec<f64>> = text.trim_matches(['[', ']']).split(',').map(parse_finite_number).collect();
    match numbers.as_deref() {
        Some(&[number]) => number.into(),
        Some(numbers) => numbers.into(),
        None => text.into(),
    }
}

pub fn parse_finite_number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}
