//! Errors in a graph, with their source locations and suggested fixes.

mod code;
mod location;
mod render;
mod suggestion;

use std::fmt;

pub use self::code::DiagnosticCode;
pub use self::location::Location;
pub(crate) use self::suggestion::suggest_name;

/// One error in a graph.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The kind of error.
    pub code: DiagnosticCode,
    /// What is wrong.
    pub message: String,
    /// How to fix it. It is displayed as `help`.
    pub remedy: Option<String>,
    /// The path of the node through subgraphs. It is empty if the error is not about a node.
    pub node: Vec<String>,
    /// The name of the node's input.
    pub input: Option<String>,
    /// The source location.
    pub location: Option<Box<Location>>,
}

impl Diagnostic {
    /// Creates a diagnostic with no node, location or help.
    pub fn new(code: DiagnosticCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), remedy: None, node: Vec::new(), input: None, location: None }
    }

    /// Creates the diagnostic for a broken invariant of the compiler.
    pub(crate) fn internal(invariant: impl fmt::Display) -> Self {
        Self::new(DiagnosticCode::Internal, format!("internal error: {invariant}"))
            .with_help("this is a bug in Effuse; please report it with the graph")
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.remedy = Some(help.into());
        self
    }

    /// Replaces the help with a suggestion from `valid_names` for `typed_name`, if there is one.
    pub(crate) fn with_suggestion<'a>(self, typed_name: &str, valid_names: impl IntoIterator<Item = &'a str>) -> Self {
        match suggest_name(typed_name, valid_names) {
            Some(suggestion) => self.with_help(suggestion),
            None => self,
        }
    }

    pub(crate) fn with_location(mut self, location: Location) -> Self {
        self.location = Some(Box::new(location));
        self
    }

    /// Returns the message, prefixed with the node and the input.
    pub fn format_title(&self) -> String {
        if self.node.is_empty() {
            return self.message.clone();
        }
        let node = self.node.join("/");
        match &self.input {
            Some(input) => format!("node `{node}`, input `{input}`: {}", self.message),
            None => format!("node `{node}`: {}", self.message),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let report = render::render_report(&self.format_title(), self.location.as_deref(), self.remedy.as_deref());
        formatter.write_str(report.map_err(|_| fmt::Error)?.trim_end())
    }
}

impl std::error::Error for Diagnostic {}
