//! The values of node inputs, and their syntax in a graph file.

use std::fmt;

use serde_json::Value;

/// The value of one input of a node.
///
/// It converts from any JSON value in the syntax of a graph file: `0.5`, `[1.0, 2.0]`, `"#ff8800"`, `"$depth"`,
/// `"@uv.x"`.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// A number, array, color, choice or path, with the escapes `@@` and `$$` removed.
    Literal(Value),
    /// A parameter of the graph, by name.
    Param(String),
    /// An output of another node.
    Wire(Wire),
}

impl Input {
    /// Returns the wire of an [`Input::Wire`].
    pub fn as_wire(&self) -> Option<&Wire> {
        match self {
            Self::Wire(wire) => Some(wire),
            _ => None,
        }
    }

    /// Returns the value of an [`Input::Literal`].
    pub fn as_literal(&self) -> Option<&Value> {
        match self {
            Self::Literal(value) => Some(value),
            _ => None,
        }
    }

    /// Returns the input in the syntax of a graph file.
    pub fn to_json(&self) -> Value {
        match self {
            Self::Literal(Value::String(text)) if text.starts_with(['@', '$']) => {
                let prefix = &text[..1];
                format!("{prefix}{text}").into()
            }
            Self::Literal(value) => value.clone(),
            Self::Param(name) => format!("${name}").into(),
            Self::Wire(wire) => wire.to_string().into(),
        }
    }
}

impl<T: Into<Value>> From<T> for Input {
    fn from(value: T) -> Self {
        let value = value.into();
        let Some(text) = value.as_str() else { return Self::Literal(value) };
        if text.starts_with("@@") || text.starts_with("$$") {
            Self::Literal(text[1..].into())
        } else if let Some(name) = text.strip_prefix('$') {
            Self::Param(name.to_owned())
        } else if let Some(source) = text.strip_prefix('@') {
            Self::Wire(Wire::parse(source))
        } else {
            Self::Literal(value)
        }
    }
}

/// The source of a wire.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Wire {
    /// The name of the source node.
    pub node: String,
    /// The text after the first dot: an output's name, a swizzle, or both, as in `normal.x`.
    pub selector: Option<String>,
}

impl Wire {
    /// Creates a wire from the first output of `node`.
    pub fn from_node(node: impl Into<String>) -> Self {
        Self { node: node.into(), selector: None }
    }

    /// Parses `node` or `node.selector`.
    fn parse(source: &str) -> Self {
        match source.split_once('.') {
            Some((node, selector)) => Self { node: node.to_owned(), selector: Some(selector.to_owned()) },
            None => Self::from_node(source),
        }
    }
}

impl fmt::Display for Wire {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.selector {
            Some(selector) => write!(formatter, "@{}.{selector}", self.node),
            None => write!(formatter, "@{}", self.node),
        }
    }
}
