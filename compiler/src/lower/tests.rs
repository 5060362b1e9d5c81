//! The types, values and errors that small graphs lower to.

use std::path::Path;

use serde_json::{Value, json};

use super::wire_value::WireValue;
use super::{LoweredGraph, lower_graph};
use crate::diagnostic::DiagnosticCode;
use crate::graph::{Graph, Origin, Type};
use crate::library::Library;
use crate::link::{DiagnosticSink, link_graph};
use crate::options::Options;

struct Outcome {
    lowered: LoweredGraph,
    /// The value of the node `out`, if it has one.
    value: Option<WireValue>,
    error_codes: Vec<DiagnosticCode>,
}

impl Outcome {
    fn get_constants(&self) -> Vec<f64> {
        let components = &self.value.as_ref().unwrap().components;
        components.iter().map(|&component| self.lowered.ir.get_constant(component).unwrap()).collect()
    }
}

/// Lowers a graph with these `nodes` and the output `@out`. The type `./node.wgsl` is the node file `source`.
fn lower_nodes(nodes: Value, source: &str) -> Outcome {
    let text = json!({ "effuse": 1, "nodes": nodes, "output": "@out" }).to_string();
    let bytes = source.as_bytes().to_vec();
    let origin = Origin::new("graph.json", move |_: &Path| Ok(bytes.clone()));
    let graph = Graph { origin, ..Graph::parse(&text).unwrap() };
    let options = Options::default();
    let mut sink = DiagnosticSink::default();
    let linked = link_graph(&graph, &options, &mut Library::new(&options.advanced.catalog), &mut sink);
    let lowered = lower_graph(&linked, &options, &mut sink);
    let value = lowered.node_outputs[linked.output].first().cloned();
    Outcome { lowered, value, error_codes: sink.diagnostics.iter().map(|diagnostic| diagnostic.code).collect() }
}

#[test]
fn feedback_gets_the_narrowest_type_that_its_cycle_allows() {
    let cases = [("state * 0.5", Type::Float), ("state + vec3f(1.0)", Type::Vec3), ("state.yx", Type::Vec2)];
    for (code, expected_type) in cases {
        let nodes = json!({
            "out": { "type": "previous_frame", "input": "@update" },
            "update": { "type": "expression", "code": code, "state": "@out" },
        });
        let outcome = lower_nodes(nodes, "");
        assert_eq!(outcome.error_codes, [], "{code}");
        assert_eq!(outcome.value.unwrap().ty, expected_type, "{code}");
    }
}

#[test]
fn sole_color_among_generic_inputs_keeps_its_alpha() {
    let outcome = lower_nodes(json!({ "out": { "type": "multiply", "a": "#ff00ff33", "b": 2 } }), "");
    assert_eq!(outcome.get_constants(), [2.0, 0.0, 2.0, 0.2]);
}

#[test]
fn optional_input_is_given_unless_it_is_omitted() {
    let source = "/// Tests its input.\n///\n/// - amount (optional): Any number.\n\
                  fn main(amount: f32) -> f32 { return f32(is_given(amount)); }";
    let omitted = lower_nodes(json!({ "out": { "type": "./node.wgsl" } }), source);
    assert_eq!(omitted.get_constants(), [0.0]);
    let provided = lower_nodes(json!({ "out": { "type": "./node.wgsl", "amount": 0 } }), source);
    assert_eq!(provided.get_constants(), [1.0]);
}

#[test]
fn default_with_an_invalid_selector_is_a_user_error() {
    for default in ["@uv.", "@uv.xyxyx"] {
        let source =
            format!("/// A test.\n///\n/// - p = {default}: A position.\nfn main(p: vec2f) -> vec2f {{ return p; }}");
        let outcome = lower_nodes(json!({ "out": { "type": "./node.wgsl" } }), &source);
        assert_eq!(outcome.error_codes, [DiagnosticCode::UnknownOutput], "{default}");
    }
}

#[test]
fn handle_cannot_be_a_numeric_output() {
    let source = "fn main() -> i32 { return picture(vec4f(current_uv().x)).id; }";
    let outcome = lower_nodes(json!({ "out": { "type": "./node.wgsl" } }), source);
    assert_eq!(outcome.error_codes, [DiagnosticCode::UnsupportedFeature]);
}

#[test]
fn node_after_an_invalid_one_is_still_checked() {
    let nodes = json!({
        "invalid": { "type": "sdf_circle", "radius": "@uv.z" },
        "out": { "type": "sin", "x": "@invalid.y" },
        "uv": { "type": "uv" },
    });
    assert_eq!(lower_nodes(nodes, "").error_codes, [DiagnosticCode::TypeMismatch; 2]);
}

#[test]
fn per_frame_input_rejects_a_value_that_depends_on_position() {
    let nodes = json!({ "out": { "type": "blur", "sigma": "@uv.x" }, "uv": { "type": "uv" } });
    assert_eq!(lower_nodes(nodes, "").error_codes, [DiagnosticCode::NotConstant]);
}
