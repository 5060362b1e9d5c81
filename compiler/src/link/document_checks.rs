//! Validates the parts of a graph other than its nodes: its keys, outputs, preview and parameters.

use super::diagnostic_sink::DiagnosticSink;
use super::linked_graph::Scope;
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::graph::{Param, Type};
use crate::port::Output;

/// A key of a JSON object, and a description of its valid values.
struct KeySyntax {
    key: &'static str,
    syntax: &'static str,
}

const GRAPH_KEYS: &[KeySyntax] = &[
    KeySyntax { key: "effuse", syntax: "1" },
    KeySyntax { key: "help", syntax: "a string" },
    KeySyntax { key: "color_space", syntax: r#""stored" or "linear""# },
    KeySyntax { key: "preview", syntax: r#"{ "time": 12, "size": [1280, 720] }"# },
    KeySyntax { key: "params", syntax: "an object" },
    KeySyntax { key: "nodes", syntax: "an object" },
    KeySyntax { key: "output", syntax: "a wire" },
    KeySyntax { key: "outputs", syntax: r#"{ "name": "@node" }"# },
    KeySyntax { key: "subgraphs", syntax: "an object" },
    KeySyntax { key: "tests", syntax: r#"{ "name": { "time": 1, "size": [320, 180], "set": { "parameter": 2 } } }"# },
    KeySyntax { key: "layout", syntax: r#"{ "node": [0, 0] }"# },
];

const PARAM_KEYS: &[KeySyntax] = &[
    KeySyntax { key: "type", syntax: "a type" },
    KeySyntax { key: "default", syntax: "a value" },
    KeySyntax { key: "min", syntax: "a number" },
    KeySyntax { key: "max", syntax: "a number" },
    KeySyntax { key: "choices", syntax: r#"["this", "that"]"# },
    KeySyntax { key: "help", syntax: "a string" },
];

/// Reports the errors in the graph of `scope` that are outside its nodes.
pub(super) fn check_document(scope: &Scope, sink: &mut DiagnosticSink) {
    let graph = &*scope.graph;
    for key in graph.extra.keys().filter(|key| *key != "$schema") {
        sink.report_at_key(scope, &[key], create_key_error(key, GRAPH_KEYS));
    }
    check_outputs(scope, sink);
    let [width, height] = graph.preview.get_size();
    if width == 0 || height == 0 {
        let diagnostic = Diagnostic::new(DiagnosticCode::InvalidValue, format!("the preview size is {width}x{height}"))
            .with_help("make the width and the height at least 1");
        sink.report_at_key(scope, &["preview", "size"], diagnostic);
    }
    for (name, param) in &graph.params {
        check_param(param, |key, mut diagnostic| {
            diagnostic.message = format!("parameter `{name}`: {}", diagnostic.message);
            sink.report_at_key(scope, &["params", name, key], diagnostic);
        });
    }
}

fn check_outputs(scope: &Scope, sink: &mut DiagnosticSink) {
    let graph = &*scope.graph;
    if graph.output.is_none() && graph.outputs.is_empty() {
        let diagnostic = Diagnostic::new(DiagnosticCode::MissingOutput, "the graph has no output")
            .with_help(r#"add "output": "@node""#);
        sink.report_at_key(scope, &[], diagnostic);
    }
    for name in graph.outputs.keys() {
        let shadows_default_output = name == Output::DEFAULT_NAME && graph.output.is_some();
        if shadows_default_output || name.contains('.') {
            let diagnostic =
                Diagnostic::new(DiagnosticCode::InvalidName, format!("an output cannot be named `{name}`"))
                    .with_help("choose a name that is not `out` and contains no dot");
            sink.report_at_key(scope, &["outputs", name], diagnostic);
        }
    }
}

/// Calls `report` with the key and the diagnostic of each error in `param`.
fn check_param(param: &Param, mut report: impl FnMut(&str, Diagnostic)) {
    for key in param.extra.keys().filter(|key| *key != "type") {
        report(key, create_key_error(key, PARAM_KEYS));
    }
    if matches!(param.ty, None | Some(Type::Code)) {
        let type_name = param.extra.get("type").and_then(|value| value.as_str());
        let message = match type_name {
            Some(type_name) => format!("there is no type `{type_name}`"),
            None => "`type` is missing or is not a parameter type".to_owned(),
        };
        let diagnostic = Diagnostic::new(DiagnosticCode::InvalidGraph, message)
            .with_suggestion(type_name.unwrap_or(""), Type::PARAM_TYPES.map(Type::as_str));
        report("type", diagnostic);
    }
    if param.ty == Some(Type::Choice) && param.choices.is_empty() {
        let diagnostic = Diagnostic::new(DiagnosticCode::InvalidGraph, "`choices` is missing or empty")
            .with_help(r#"add "choices": ["this", "that"]"#);
        report("type", diagnostic);
    }
    if let (Some(min), Some(max)) = (param.min, param.max)
        && min > max
    {
        let message = format!("`min` must not exceed `max`, got min = {min}, max = {max}");
        report("min", Diagnostic::new(DiagnosticCode::InvalidValue, message).with_help("swap the two values"));
    }
}

/// Creates the error for a `key` that the parser has left in `extra`, because it is unknown or its value is malformed.
fn create_key_error(key: &str, valid_keys: &[KeySyntax]) -> Diagnostic {
    match valid_keys.iter().find(|valid| valid.key == key) {
        Some(valid) => Diagnostic::new(DiagnosticCode::InvalidGraph, format!("`{key}` is malformed"))
            .with_help(format!("write {}", valid.syntax)),
        None => Diagnostic::new(DiagnosticCode::InvalidGraph, format!("unknown key `{key}`"))
            .with_suggestion(key, valid_keys.iter().map(|valid| valid.key)),
    }
}
