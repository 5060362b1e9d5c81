//! The values and the documentation of every library node.
//!
//! The values are the [`NodeCase`]s in `tests/nodes/<node>.json`. `ONLY=blur,fbm` restricts the tests to those nodes.

use std::sync::Arc;

use effuse::graph::FileSystem;
use effuse::library::{Definition, Port};
use effuse::{Catalog, Graph, Options, Origin, Type};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::support::{
    Frame, assert_valid_wgsl, build_document, get_repository_path, is_near, list_library_nodes, parse_graph,
};

const DEFAULT_SIZE: [u32; 2] = [16, 8];
const DEFAULT_TOLERANCE: f64 = 1e-4;

/// A graph around the tested node, which is named `out`, and pixels that it must give.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NodeCase {
    /// The property that the case tests.
    #[serde(rename = "why")]
    description: String,
    /// The inputs of the tested node.
    #[serde(default)]
    inputs: Map<String, Value>,
    /// The graph's other nodes.
    #[serde(default)]
    nodes: Map<String, Value>,
    output: Option<String>,
    color_space: Option<String>,
    size: Option<[u32; 2]>,
    #[serde(default)]
    time: f64,
    tolerance: Option<f64>,
    /// Each row is the x and y of a pixel, from the bottom left, followed by its first channels.
    #[serde(rename = "expect")]
    expected_rows: Vec<Vec<f64>>,
}

impl NodeCase {
    fn render(&self, node_type: &str) -> effuse::Result<Frame> {
        let color_space = self.color_space.as_deref().unwrap_or("stored");
        let mut keys = json!({ "nodes": self.nodes, "output": self.output, "color_space": color_space });
        keys["nodes"]["out"] = self.inputs.clone().into();
        keys["nodes"]["out"]["type"] = node_type.into();
        let origin = Origin::new(get_repository_path(&format!("tests/nodes/{node_type}.json")), FileSystem);
        let graph = Graph::parse_from(&build_document(keys).to_string(), origin)?;
        Frame::render_with_options(&graph, Options::default(), self.size.unwrap_or(DEFAULT_SIZE), self.time)
    }

    fn check_pixels(&self, node_type: &str) -> Result<(), String> {
        if self.expected_rows.is_empty() {
            return Err("the case expects no pixel".into());
        }
        let frame = self.render(node_type).map_err(|error| error.to_string())?;
        for row in &self.expected_rows {
            let (&[x, y], expected) = row.split_first_chunk().ok_or("a row has no position")?;
            let actual = frame.get_pixel(x as u32, y as u32);
            if !is_near(&actual, expected, self.tolerance.unwrap_or(DEFAULT_TOLERANCE)) {
                return Err(format!("at ({x}, {y}) expected {expected:?}, got {actual:?}"));
            }
        }
        Ok(())
    }
}

/// Returns the nodes that `ONLY` names, or else every node.
fn list_selected_definitions() -> Vec<Arc<Definition>> {
    let Ok(names) = std::env::var("ONLY") else { return list_library_nodes() };
    let catalog = Catalog::builtin();
    names.split(',').map(|name| catalog.get_definition(name).unwrap_or_else(|error| panic!("{error}"))).collect()
}

fn load_cases(node_type: &str) -> Result<Vec<NodeCase>, Box<dyn std::error::Error>> {
    let text = std::fs::read_to_string(get_repository_path(&format!("tests/nodes/{node_type}.json")))?;
    let cases: Vec<NodeCase> = serde_json::from_str(&text)?;
    if cases.is_empty() {
        return Err("there are no cases".into());
    }
    Ok(cases)
}

#[test]
fn every_node_gives_its_expected_values() {
    let mut failures = Vec::new();
    for definition in list_selected_definitions() {
        let node_type = &definition.name;
        let cases = load_cases(node_type).unwrap_or_else(|error| panic!("tests/nodes/{node_type}.json: {error}"));
        for case in cases {
            if let Err(error) = case.check_pixels(node_type) {
                failures.push(format!("{node_type}, {}: {error}", case.description));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// A number whose default is not 0 is one that users tune, so its slider needs a range.
fn needs_range(port: &Port) -> bool {
    let default_number = port.default.as_ref().and_then(|input| input.as_literal()?.as_f64());
    port.ty != Type::Color && default_number.is_some_and(|number| number != 0.0)
}

#[test]
fn every_node_is_documented() {
    for definition in list_selected_definitions() {
        let name = &definition.name;
        assert!(definition.help.ends_with('.'), "{name} needs help");
        for port in &definition.inputs {
            assert!(port.help.ends_with('.'), "{name}.{} needs help", port.name);
            assert!(port.range.is_some() || !needs_range(port), "{name}.{} needs a range", port.name);
        }
        if definition.outputs.len() > 1 {
            for output in &definition.outputs {
                assert!(!output.help.is_empty(), "the output {name}.{} needs help", output.name);
            }
        }
    }
}

/// Two instances at different positions expose any collision between generated names.
#[test]
fn two_instances_of_every_example_compile_to_valid_wgsl() {
    let catalog = Catalog::builtin();
    for definition in list_selected_definitions() {
        let mut graph = parse_graph(json!({ "nodes": {
            "first": { "type": "#example" },
            "second": { "type": "#example" },
            "warped": { "type": "warp", "input": "@second", "uv": "@uv.yx" },
            "out": { "type": "add", "a": "@first", "b": "@warped" },
        }}));
        graph.subgraphs.insert("example".into(), catalog.create_example_graph(&definition));
        for optimize in [true, false] {
            let options = Options { optimize, ..Options::default() };
            let plan = effuse::compile(&graph, &options).unwrap_or_else(|error| panic!("{}: {error}", definition.name));
            for pass in plan.passes.iter() {
                assert_valid_wgsl(&pass.to_wgsl());
            }
        }
    }
}
