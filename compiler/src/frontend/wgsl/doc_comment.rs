//! Reads a node's help, its example, and the defaults and notes of its ports from the comments of its file.
//!
//! ```wgsl
//! /// What the node does.
//! ///
//! /// - amount = 0.5 (0 to 1): What the input means.
//! /// - hash = integer (integer | classic): A choice, which arrives as its index.
//! ///
//! /// Example: {"amount": "@fbm"}
//! fn main(amount: f32, hash: i32) -> f32
//! ```
//!
//! That is the canonical form. A line with another bullet, or in another comment outside the function bodies, also
//! documents a port if it clearly gives a default, so that no default is ignored silently. Any other line is prose.

use serde_json::{Map, Value};

use super::comments::{CommentLine, collect_comment_lines};
use super::error::SourceError;
use super::port_doc::PortDoc;
use super::tokens::Token;
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::port::Port;

/// The documentation of a node as a whole.
pub(super) struct NodeDocs {
    /// Paragraphs, separated by blank lines.
    pub help: String,
    pub example_inputs: Map<String, Value>,
}

/// Parses the comments of `source`, and applies the lines that document ports to `ports`.
pub(super) fn parse_docs(source: &str, tokens: &[Token], ports: &mut [Port]) -> Result<NodeDocs, SourceError> {
    let mut lines = collect_comment_lines(source, tokens);
    // If `main` has no doc comment, a helper may have been inserted between `main` and its comment.
    if lines.iter().any(|line| line.is_main_doc) {
        lines.retain(|line| !line.precedes_helper_argument(PortDoc::parse(line.text).name));
    }
    let canonical_lines = lines.iter().filter(|line| is_canonical(line));
    let mut parser = DocParser {
        ports,
        canonical_names: canonical_lines.map(|line| PortDoc::parse(line.text).name).collect(),
        noncanonical_defaults: Vec::new(),
        continued_port_index: None,
        help_lines: Vec::new(),
        example_inputs: Map::new(),
    };
    for line in &lines {
        parser.parse_line(line).map_err(|diagnostic| SourceError::new(diagnostic, line.span.clone()))?;
    }
    Ok(NodeDocs { help: join_paragraphs(&parser.help_lines), example_inputs: parser.example_inputs })
}

/// Whether `line` documents a port in the canonical form.
fn is_canonical(line: &CommentLine) -> bool {
    line.is_main_doc && line.text.starts_with("- ")
}

/// Joins the lines of each paragraph with spaces, and the paragraphs with blank lines.
fn join_paragraphs(lines: &[&str]) -> String {
    let paragraphs = lines.split(|line| line.is_empty()).filter(|paragraph| !paragraph.is_empty());
    paragraphs.map(|paragraph| paragraph.join(" ")).collect::<Vec<_>>().join("\n\n")
}

struct DocParser<'p, 'a> {
    ports: &'p mut [Port],
    /// The ports that have a canonical line, which takes precedence over any other.
    canonical_names: Vec<&'a str>,
    /// The defaults from lines that are not canonical.
    noncanonical_defaults: Vec<NoncanonicalDefault<'a>>,
    /// The port whose help continues on the next line.
    continued_port_index: Option<usize>,
    help_lines: Vec<&'a str>,
    example_inputs: Map<String, Value>,
}

struct NoncanonicalDefault<'a> {
    port_name: &'a str,
    text: &'a str,
}

impl<'a> DocParser<'_, 'a> {
    fn parse_line(&mut self, line: &CommentLine<'_, 'a>) -> Result<(), Diagnostic> {
        if line.is_main_doc
            && let Some(json) = line.text.strip_prefix("Example:")
        {
            return self.parse_example(json);
        }
        let port_doc = PortDoc::parse(line.text);
        if !is_canonical(line) {
            let has_canonical_line = self.canonical_names.contains(&port_doc.name);
            if has_canonical_line || !port_doc.is_unambiguous(line.is_main_doc, self.ports) {
                self.append_prose(line);
                return Ok(());
            }
            self.record_noncanonical_default(&port_doc)?;
        }
        let port_index = port_doc.find_port_index(self.ports)?;
        port_doc.apply_to_port(&mut self.ports[port_index])?;
        self.continued_port_index = if line.is_main_doc { Some(port_index) } else { None };
        Ok(())
    }

    fn parse_example(&mut self, json: &str) -> Result<(), Diagnostic> {
        self.example_inputs = serde_json::from_str(json).map_err(|error| {
            let message = format!("the example is not a JSON object of inputs: {error}");
            Diagnostic::new(DiagnosticCode::InvalidSignature, message)
        })?;
        Ok(())
    }

    /// Appends a line of the doc comment of `main` to the help of the preceding port, or of the node.
    fn append_prose(&mut self, line: &CommentLine<'_, 'a>) {
        if !line.is_main_doc {
            return;
        }
        match self.continued_port_index {
            Some(port_index) if !line.text.is_empty() => self.ports[port_index].help.extend([" ", line.text]),
            _ => {
                self.continued_port_index = None;
                self.help_lines.push(line.text);
            }
        }
    }

    /// Fails if an earlier line that is not canonical gave the same port another default.
    fn record_noncanonical_default(&mut self, port_doc: &PortDoc<'a>) -> Result<(), Diagnostic> {
        let Some(text) = port_doc.default else { return Ok(()) };
        let port_name = port_doc.name;
        for earlier in &self.noncanonical_defaults {
            if earlier.port_name == port_name && earlier.text != text {
                let message = format!("`{port_name}` has two defaults, {} and {text}", earlier.text);
                return Err(Diagnostic::new(DiagnosticCode::InvalidSignature, message).with_help("remove one of them"));
            }
        }
        self.noncanonical_defaults.push(NoncanonicalDefault { port_name, text });
        Ok(())
    }
}
