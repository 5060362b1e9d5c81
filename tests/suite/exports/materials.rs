//! The formats that are one pass: their uniforms, and the graphs that they reject.

use effuse::export::{Format, export};
use effuse::{Catalog, DiagnosticCode, Graph, Options};
use serde_json::json;

use super::validation::assert_compiles;
use super::{MATERIAL_FORMATS, export_text, open_edge_case};
use crate::support::{assert_contains_all, assert_valid_wgsl, build_node_chain, create_expression_node, parse_graph};

/// The nodes whose examples need a second pass or a `.cube` table.
const UNEXPORTABLE_NODES: &str = "bloom blur buffer directional_blur drop_shadow gray_scott light_rays lut \
    mask_to_sdf previous_frame radial_blur sharpen variable_blur";

#[test]
fn node_examples_are_valid_wgsl_unless_one_pass_cannot_express_them() {
    let catalog = Catalog::default();
    let mut rejected_names = Vec::new();
    for definition in catalog.list_definitions().map(Result::unwrap) {
        match export(&catalog.create_example_graph(&definition), Format::Wgsl, &Options::default()) {
            Ok(module) => assert_valid_wgsl(&module),
            Err(error) => {
                assert_contains_all(&error.to_string(), &["node `", "export to `web`"]);
                rejected_names.push(definition.name.clone());
            }
        }
    }
    assert_eq!(rejected_names.join(" "), UNEXPORTABLE_NODES);
}

/// Drivers take minutes to compile a loop at each of hundreds of samples.
#[test]
fn filter_over_an_image_has_no_loop() {
    let image = json!({ "type": "image", "source": "shipped:/assets/shore.png" });
    let graph = parse_graph(build_node_chain([image, json!({ "type": "dilate" })]));
    for format in MATERIAL_FORMATS {
        let text = export_text(&graph, format);
        // In the module for three.js, JavaScript follows the shaders.
        let shaders = text.split("const view = ").next().unwrap();
        assert!(!shaders.contains("for ("), "{format}");
        assert_compiles(&text, format);
    }
}

#[test]
fn parameters_keep_their_names_and_hints() {
    let graph = open_edge_case("parameters");
    let cases: [(Format, &[&str]); 5] = [
        (Format::Three, &["  gain: 0.75, // How bright.", "uniform vec4 color1;", "uniform vec2 wave_size;"]),
        (Format::Shadertoy, &["const float gain = 0.75; // How bright.", "const vec4 color1 = "]),
        (
            Format::Godot,
            &[
                "uniform float gain : hint_range(0.0, 2.0) = 0.75;",
                "uniform bool flip = true;",
                "color1 : source_color",
            ],
        ),
        (Format::Unity, &["_Gain (\"gain\", Range(0, 2)) = 0.75", "[IntRange] _Bands", "_Color1 (\"color1\", Color)"]),
        (Format::Wgsl, &["    gain: f32, // At ", "    wave_size: vec2f,"]),
    ];
    for (format, phrases) in cases {
        assert_contains_all(&export_text(&graph, format), phrases);
    }
}

#[test]
fn option_value_becomes_the_default_of_its_uniform() {
    let options = Options { values: [("gain".into(), json!(1.5))].into(), ..Options::default() };
    let shader = export(&open_edge_case("parameters"), Format::Shadertoy, &options).unwrap();
    assert_contains_all(&shader, &["const float gain = 1.5;"]);
}

/// Asserts that exporting `graph` gives one diagnostic, which contains `phrases` and has `help`.
#[track_caller]
fn assert_unsupported(graph: &Graph, format: Format, phrases: &[&str], help: &str) {
    let diagnostics = export(graph, format, &Options::default()).unwrap_err().into_diagnostics();
    let [diagnostic] = &diagnostics[..] else { panic!("expected one diagnostic, got {diagnostics:?}") };
    assert_eq!(diagnostic.code, DiagnosticCode::UnsupportedByTarget);
    assert_eq!(diagnostic.remedy.as_deref(), Some(help));
    assert_contains_all(&diagnostic.to_string(), phrases);
}

#[test]
fn feedback_is_rejected() {
    let graph = parse_graph(json!({ "nodes": {
        "history": { "type": "previous_frame", "input": "@out" },
        "out": { "type": "add", "a": "@history", "b": "@uv.x" },
    }}));
    assert_unsupported(&graph, Format::Godot, &["node `history`", "the previous frame"], "export to `web`");
}

#[test]
fn wide_filter_is_rejected() {
    let graph = parse_graph(build_node_chain([create_expression_node("uv"), json!({ "type": "blur", "sigma": 20 })]));
    assert_unsupported(&graph, Format::Three, &["node `n1`", "a separate pass"], "export to `web`");
}

#[test]
fn cube_table_is_rejected_except_by_three() {
    let table = json!({ "type": "lut", "table": "shipped:/assets/warm.cube" });
    let graph = parse_graph(build_node_chain([create_expression_node("uv"), table]));
    assert_unsupported(&graph, Format::Unity, &["node `n1`", ".cube"], "export to `web`, `three`");
}

#[test]
fn different_depth_states_are_rejected_where_meshes_share_a_shader() {
    let graph = parse_graph(json!({ "nodes": {
        "plane": { "type": "plane" },
        "sphere": { "type": "sphere", "depth_write": false },
        "both": { "type": "meshes", "a": "@plane", "b": "@sphere" },
        "out": { "type": "scene", "mesh": "@both" },
    }}));
    assert_unsupported(&graph, Format::Godot, &["node `out`", "depth_write"], "export to `web`, `three`, `wgsl`");
}

#[test]
fn fifth_image_is_rejected_by_shadertoy() {
    let mut keys = json!({ "params": {}, "nodes": { "out": { "type": "expression", "code": "a + b + c + d + e" } } });
    for name in ["a", "b", "c", "d", "e"] {
        keys["params"][name] = json!({ "type": "image" });
        keys["nodes"][name] = json!({ "type": "image", "source": format!("${name}") });
        keys["nodes"]["out"][name] = format!("@{name}").into();
    }
    let help = "export to `web`, `three`, `godot`, `unity`, `wgsl`";
    assert_unsupported(&parse_graph(keys), Format::Shadertoy, &["node `", "limit of 4"], help);
}
