//! Parses JSON text into a [`Graph`].

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::document::{FORMAT_VERSION, Graph, Layout, Node, Param};
use super::input::Input;
use super::origin::{FileSystem, Origin};
use super::shipped::{SHIPPED_PREFIX, list_shipped_graphs};
use super::syntax::{parse_json, strip_byte_order_mark};
use crate::diagnostic::{Diagnostic, DiagnosticCode, Location, suggest_name};
use crate::error::{Error, Result};
use crate::limits;

/// The span of a diagnostic about the file as a whole.
const FILE_START: Range<usize> = 0..1;

impl Graph {
    /// Loads the graph file at `path`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_from(Origin::new(path.as_ref(), FileSystem))
    }

    /// Loads the graph file at `origin.path` through `origin.reader`.
    pub fn load_from(origin: Origin) -> Result<Self> {
        let text = origin.read_text(&origin.path, limits::MAX_GRAPH_BYTES)?;
        Self::parse_from(&text, origin)
    }

    /// Parses `text` as a graph whose paths are relative to the working directory.
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_from(text, Origin::default())
    }

    /// Parses `text` as if it were the file at `origin`.
    pub fn parse_from(text: &str, origin: Origin) -> Result<Self> {
        let (graph, diagnostics) = Self::parse_with_recovery(text, origin)?;
        if !diagnostics.is_empty() {
            return Err(Error::Graph(diagnostics));
        }
        Ok(graph)
    }

    /// Loads the graph `name` that is embedded in the program, such as `"rain"`.
    pub fn shipped(name: &str) -> Result<Self> {
        if !list_shipped_graphs().any(|shipped_name| shipped_name == name) {
            let help = suggest_name(name, list_shipped_graphs()).unwrap_or_else(|| "see `effuse render --help`".into());
            return Err(Error::file(Path::new(name), format!("there is no such file or shipped graph; {help}")));
        }
        Self::load(format!("{SHIPPED_PREFIX}/{name}.json"))
    }

    /// Parses as much of `text` as a [`Graph`] can represent, and returns a diagnostic for each part that it cannot,
    /// such as a repeated key. Fails if `text` is not a graph file of a supported version.
    pub(crate) fn parse_with_recovery(text: &str, origin: Origin) -> Result<(Self, Vec<Diagnostic>)> {
        check_size_limits(text)?;
        let mut reader = GraphReader { path: &origin.path, text: strip_byte_order_mark(text), diagnostics: Vec::new() };
        let root = reader.parse_root()?;
        reader.check_version(&root)?;
        let mut graph = reader.read_graph(&root);
        let diagnostics = reader.diagnostics;
        graph.origin = Origin { text: Some(text.into()), ..origin };
        Ok((graph, diagnostics))
    }
}

fn check_size_limits(text: &str) -> Result<()> {
    if text.len() > limits::MAX_GRAPH_BYTES {
        let limit = limits::MAX_GRAPH_BYTES >> 20;
        return Err(Error::Limit(format!("the graph is over the limit of {limit} MiB; use subgraphs")));
    }
    let comma_count = text.bytes().filter(|&byte| byte == b',').count();
    if comma_count > limits::MAX_GRAPH_VALUE_COUNT {
        let limit = limits::MAX_GRAPH_VALUE_COUNT;
        return Err(Error::Limit(format!("the graph is over the limit of {limit} values; use subgraphs")));
    }
    Ok(())
}

/// Converts the syntax tree of a graph file, and collects diagnostics.
struct GraphReader<'a> {
    path: &'a Path,
    text: &'a str,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> GraphReader<'a> {
    fn locate_span(&self, span: Range<usize>) -> Location {
        Location::new(self.path, self.text, span)
    }

    fn report_diagnostic(&mut self, diagnostic: Diagnostic, syntax: &impl Ranged) {
        if self.diagnostics.len() < limits::MAX_DIAGNOSTIC_COUNT {
            let location = self.locate_span(syntax.start()..syntax.end());
            self.diagnostics.push(diagnostic.with_location(location));
        }
    }

    fn parse_root(&self) -> Result<ast::Object<'a>, Diagnostic> {
        match parse_json(self.text) {
            Ok(Some(ast::Value::Object(root))) => Ok(root),
            Ok(_) => Err(Diagnostic::new(DiagnosticCode::InvalidGraph, "the file is not a graph")
                .with_help(format!("a graph starts with {{ \"effuse\": {FORMAT_VERSION},"))
                .with_location(self.locate_span(FILE_START))),
            Err(error) => {
                let message = format!("the file is not JSON: {}", error.kind());
                let location = self.locate_span(error.range().start..error.range().end);
                Err(Diagnostic::new(DiagnosticCode::InvalidJson, message).with_location(location))
            }
        }
    }

    fn check_version(&self, root: &ast::Object) -> Result<(), Diagnostic> {
        let Some(property) = root.get("effuse") else {
            let message = "the key `effuse` is missing, so the file may not be a graph";
            return Err(Diagnostic::new(DiagnosticCode::UnsupportedVersion, message)
                .with_help(format!("add \"effuse\": {FORMAT_VERSION}"))
                .with_location(self.locate_span(FILE_START)));
        };
        let version = property.value.as_number_lit().and_then(|number| number.value.parse::<f64>().ok());
        let diagnostic = match version {
            Some(version) if version == FORMAT_VERSION as f64 => return Ok(()),
            Some(version) if version > FORMAT_VERSION as f64 => {
                let message = format!("format version {version} is newer than the supported version {FORMAT_VERSION}");
                Diagnostic::new(DiagnosticCode::UnsupportedVersion, message).with_help("upgrade Effuse")
            }
            _ => Diagnostic::new(DiagnosticCode::UnsupportedVersion, "the value of `effuse` is not a format version")
                .with_help(format!("write \"effuse\": {FORMAT_VERSION}")),
        };
        Err(diagnostic.with_location(self.locate_span(property.value.start()..property.value.end())))
    }

    /// Returns the properties of `object` by key, and reports repeated keys, which most JSON parsers drop silently.
    fn read_properties<'v, 't>(&mut self, object: &'v ast::Object<'t>) -> BTreeMap<String, &'v ast::Value<'t>> {
        let mut properties = BTreeMap::new();
        for property in &object.properties {
            let key = property.name.as_str();
            if properties.insert(key.to_owned(), &property.value).is_some() {
                let diagnostic = Diagnostic::new(DiagnosticCode::DuplicateName, format!("the key `{key}` is repeated"));
                self.report_diagnostic(diagnostic.with_help("rename or remove one of them"), &property.name);
            }
        }
        properties
    }

    fn read_value(&mut self, value: &ast::Value) -> Value {
        match value {
            ast::Value::NullKeyword(_) => Value::Null,
            ast::Value::BooleanLit(literal) => literal.value.into(),
            ast::Value::StringLit(literal) => literal.value.as_ref().into(),
            ast::Value::NumberLit(literal) => serde_json::from_str(literal.value).unwrap_or_else(|_| {
                let diagnostic = Diagnostic::new(DiagnosticCode::InvalidJson, "the number is malformed or too large");
                self.report_diagnostic(diagnostic, literal);
                Value::Null
            }),
            ast::Value::Array(array) => array.elements.iter().map(|element| self.read_value(element)).collect(),
            ast::Value::Object(object) => self.read_map(object).into(),
        }
    }

    fn read_map(&mut self, object: &ast::Object) -> Map<String, Value> {
        self.read_properties(object).into_iter().map(|(key, value)| (key, self.read_value(value))).collect()
    }

    /// Reads `section`, an object of named objects such as `nodes`. Messages call each item an `item_noun`.
    fn read_section<T>(
        &mut self,
        section: Option<&ast::Value>,
        item_noun: &str,
        read_item: impl Fn(&mut Self, &ast::Object) -> T,
    ) -> BTreeMap<String, T> {
        let Some(section) = section else { return BTreeMap::new() };
        let Some(section) = self.expect_object(section, format_args!("the {item_noun}s, by name,")) else {
            return BTreeMap::new();
        };
        let mut items = Vec::new();
        for (name, value) in self.read_properties(section) {
            if let Some(object) = self.expect_object(value, format_args!("the {item_noun} `{name}`")) {
                items.push((name, read_item(self, object)));
            }
        }
        items.into_iter().collect()
    }

    /// Returns `value` as an object, or reports that `subject` must be one.
    fn expect_object<'v, 't>(
        &mut self,
        value: &'v ast::Value<'t>,
        subject: std::fmt::Arguments,
    ) -> Option<&'v ast::Object<'t>> {
        let object = value.as_object();
        if object.is_none() {
            let message = format!("{subject} must be an object, in {{ }}");
            self.report_diagnostic(Diagnostic::new(DiagnosticCode::InvalidGraph, message), value);
        }
        object
    }

    fn read_graph(&mut self, object: &ast::Object) -> Graph {
        let mut properties = self.read_properties(object);
        properties.remove("effuse");
        let nodes = self.read_section(properties.remove("nodes"), "node", Self::read_node);
        let params = self.read_section(properties.remove("params"), "parameter", Self::read_param);
        let subgraphs = self.read_section(properties.remove("subgraphs"), "subgraph", Self::read_graph);
        let mut extra = properties.into_iter().map(|(key, value)| (key, self.read_value(value))).collect();
        let outputs: Map<String, Value> = take_if_valid(&mut extra, "outputs").unwrap_or_default();
        Graph {
            nodes,
            params,
            subgraphs,
            help: take_if_valid(&mut extra, "help"),
            color_space: take_if_valid(&mut extra, "color_space").unwrap_or_default(),
            preview: take_if_valid(&mut extra, "preview").unwrap_or_default(),
            output: extra.remove("output").map(Input::from),
            outputs: outputs.into_iter().map(|(name, value)| (name, Input::from(value))).collect(),
            tests: take_if_valid(&mut extra, "tests").unwrap_or_default(),
            layout: take_if_valid(&mut extra, "layout").map(read_layout).unwrap_or_default(),
            extra,
            origin: Origin::default(),
        }
    }

    fn read_node(&mut self, object: &ast::Object) -> Node {
        let mut properties = self.read_map(object);
        let mut node = Node {
            kind: take_if_valid(&mut properties, "type").unwrap_or_default(),
            bypass: take_if_valid(&mut properties, "#bypass").unwrap_or_default(),
            note: take_if_valid(&mut properties, "#note"),
            inputs: BTreeMap::new(),
        };
        for (name, value) in properties {
            let input = if name == Node::CODE_INPUT { Input::Literal(value) } else { Input::from(value) };
            node.inputs.insert(name, input);
        }
        node
    }

    fn read_param(&mut self, object: &ast::Object) -> Param {
        let mut extra = self.read_map(object);
        Param {
            ty: take_if_valid(&mut extra, "type"),
            default: extra.remove("default").map(Input::from),
            min: take_if_valid(&mut extra, "min"),
            max: take_if_valid(&mut extra, "max"),
            choices: take_if_valid(&mut extra, "choices").unwrap_or_default(),
            help: take_if_valid(&mut extra, "help"),
            extra,
        }
    }
}

fn read_layout(mut extra: Map<String, Value>) -> Layout {
    let groups = take_if_valid(&mut extra, ".frames").unwrap_or_default();
    let names: Vec<String> = extra.keys().cloned().collect();
    let mut positions = BTreeMap::new();
    for name in names {
        if let Some(position) = take_if_valid(&mut extra, &name) {
            positions.insert(name, position);
        }
    }
    Layout { positions, groups, extra }
}

/// Removes `key` from `map` if its value deserializes as a `T`. A malformed value stays in `map`, so that it is saved
/// again and the compiler reports it.
fn take_if_valid<T: DeserializeOwned>(map: &mut Map<String, Value>, key: &str) -> Option<T> {
    let value = T::deserialize(map.get(key)?).ok()?;
    map.remove(key);
    Some(value)
}
