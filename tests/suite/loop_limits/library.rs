//! Every loop of the node library is bounded for any input.
//!
//! Shaders are compiled without wgpu's loop bounding, which is sound only if that holds. Compiled as a user's file, a
//! node's source gets an iteration counter, which must then stay within its limit.

use effuse::library::Definition;
use effuse::{Effect, Graph, Options, Type};
use serde_json::json;

use crate::support::{
    assert_contains_all, create_node_file_graph, get_engine, get_repository_path, list_library_nodes,
};

/// Numerators and divisors whose quotients are huge, infinite or NaN.
const EXTREME_QUOTIENTS: [(f64, f64); 6] = [(1e30, 1.0), (-1e30, 1.0), (1e6, 1.0), (1.0, 0.0), (-1.0, 0.0), (0.0, 0.0)];

/// Returns the names of the inputs of `definition` that a host can set to any number without compiling again.
fn list_numeric_inputs(definition: &Definition) -> Vec<&str> {
    let mut names = Vec::new();
    for port in &definition.inputs {
        let is_numeric = matches!(port.ty, Type::Float | Type::Int | Type::Vec2 | Type::Vec3 | Type::Vec4);
        if is_numeric && !port.is_fixed && !["input", "p", "uv"].contains(&port.name.as_str()) {
            names.push(port.name.as_str());
        }
    }
    names
}

/// Returns whether [`create_test_graph`] can run the source of `definition`.
fn is_testable(definition: &Definition) -> bool {
    let is_intrinsic = definition.is_expression() || definition.is_previous_frame();
    let needs_image = definition.inputs.iter().any(|port| port.ty == Type::Image);
    !is_intrinsic && !needs_image && definition.outputs[0].ty != Type::Mesh
}

/// Returns a graph of `source` as a node file. Each numeric input is the parameter `<input>_numerator` over `divisor`.
fn create_test_graph(definition: &Definition, source: &str) -> Graph {
    let float_param = json!({ "type": "float", "default": 1 });
    let mut keys = json!({ "params": { "divisor": float_param }, "nodes": { "out": { "type": "./node.wgsl" } } });
    if definition.find_input("input").is_some() {
        keys["nodes"]["out"]["input"] = "@uv.x".into();
    }
    for name in list_numeric_inputs(definition) {
        keys["params"][format!("{name}_numerator")] = float_param.clone();
        keys["nodes"][format!("{name}_quotient")] =
            json!({ "type": "expression", "code": "a / b", "a": format!("${name}_numerator"), "b": "$divisor" });
        keys["nodes"]["out"][name] = format!("@{name}_quotient").into();
    }
    create_node_file_graph(source, keys)
}

fn assert_renders_with_extreme_inputs(definition: &Definition, graph: &Graph) {
    let inputs = list_numeric_inputs(definition);
    let mut effect = Effect::new(get_engine(), graph).unwrap();
    for (numerator, divisor) in EXTREME_QUOTIENTS {
        effect.set("divisor", divisor).unwrap();
        // Each input alone, and then all together.
        for extreme_inputs in inputs.chunks(1).chain([&inputs[..]]) {
            for name in &inputs {
                let value = if extreme_inputs.contains(name) { numerator } else { 1.0 };
                effect.set(&format!("{name}_numerator"), value).unwrap();
            }
            if let Err(error) = effect.image([4, 4], 0.0) {
                panic!("`{}` with {extreme_inputs:?} = {numerator} / {divisor}: {error}", definition.name);
            }
        }
    }
}

#[test]
fn every_library_loop_is_bounded() {
    let mut tested_names = Vec::new();
    for definition in list_library_nodes() {
        let name = &definition.name;
        if definition.as_subgraph().is_some() {
            continue;
        }
        let source_path = get_repository_path(&format!("shaders/{}/{name}.wgsl", definition.category));
        let source = std::fs::read_to_string(source_path).unwrap_or_else(|error| panic!("{name}: {error}"));
        if !is_testable(&definition) {
            let has_loop = ["loop", "for", "while"].iter().any(|keyword| source.contains(&format!("  {keyword} ")));
            assert!(!has_loop, "`{name}` has a loop that this test cannot run");
            continue;
        }
        let graph = create_test_graph(&definition, &source);
        let plan = effuse::compile(&graph, &Options::default()).unwrap_or_else(|error| panic!("{name}: {error}"));
        let wgsl = plan.format_wgsl_listing();
        if wgsl.contains("loop {") {
            assert_contains_all(&wgsl, &["loop_limit_flag"]);
            assert_renders_with_extreme_inputs(&definition, &graph);
            tested_names.push(name.clone());
        }
    }
    for name in ["blur", "box_blur", "dilate", "directional_blur"] {
        assert!(tested_names.contains(&name.to_owned()), "`{name}` was not run, only {tested_names:?}");
    }
}
