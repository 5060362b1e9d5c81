//! Serializes a [`Graph`] to its canonical text.

use std::collections::BTreeSet;

use serde_json::json;

use super::document::{ColorSpace, FORMAT_VERSION, Graph, Layout, Node, Param, Preview};
use super::input::Input;
use super::json_tree::{JsonTree, Properties};
use crate::post_order::PostOrder;

impl Graph {
    /// Returns the canonical text. Equal graphs have equal text, and each node follows the nodes that it depends on.
    pub fn to_json(&self) -> String {
        let mut properties = Properties::default();
        properties.add_value("effuse", FORMAT_VERSION);
        build_graph_tree(self, properties).format_document()
    }

    /// Writes the canonical text to `path` atomically. The paths inside the graph are not rewritten.
    #[cfg(feature = "fs")]
    pub fn save(&self, path: impl AsRef<std::path::Path>) -> crate::error::Result<()> {
        crate::output::write_atomically(path.as_ref(), self.to_json().as_bytes())
    }

    /// Returns the names of all nodes, each after the nodes that it depends on. The dependencies of the outputs come
    /// first.
    pub fn sort_topologically(&self) -> Vec<&str> {
        let output_wires = self.output.iter().chain(self.outputs.values()).filter_map(Input::as_wire);
        let roots = output_wires.map(|wire| wire.node.as_str()).chain(self.nodes.keys().map(String::as_str));
        let mut visited = BTreeSet::new();
        PostOrder::new(roots).into_vec(|name| {
            let node = self.nodes.get(name).filter(|_| visited.insert(name))?;
            Some(node.inputs.values().filter_map(Input::as_wire).map(|wire| wire.node.as_str()))
        })
    }
}

/// Appends the properties of `graph` to `properties`.
fn build_graph_tree(graph: &Graph, mut properties: Properties) -> JsonTree {
    properties.add_optional_value("help", graph.help.as_deref());
    if graph.color_space != ColorSpace::default() {
        properties.add_value("color_space", json!(graph.color_space));
    }
    if graph.preview != Preview::default() {
        properties.add_value("preview", json!(graph.preview));
    }

    let params = graph.params.iter().map(|(name, param)| (name.as_str(), build_param_tree(param)));
    properties.add_section("params", params.collect());

    let nodes = graph.sort_topologically().into_iter().map(|name| (name, build_node_tree(&graph.nodes[name])));
    properties.add_tree("nodes", JsonTree::Section(nodes.collect()));

    properties.add_optional_value("output", graph.output.as_ref().map(Input::to_json));
    let outputs = graph.outputs.iter().map(|(name, output)| (name.as_str(), JsonTree::from(output.to_json())));
    properties.add_section("outputs", outputs.collect());

    let subgraphs = graph.subgraphs.iter();
    let subgraphs =
        subgraphs.map(|(name, subgraph)| (name.as_str(), build_graph_tree(subgraph, Properties::default())));
    properties.add_section("subgraphs", subgraphs.collect());

    let tests = graph.tests.iter().map(|(name, test_case)| (name.as_str(), JsonTree::from(json!(test_case))));
    properties.add_section("tests", tests.collect());
    properties.add_section("layout", build_layout_properties(&graph.layout));

    // A malformed key is preserved unless an edit has given it a valid value.
    properties.add_missing_values(&graph.extra);
    JsonTree::Section(properties)
}

fn build_node_tree(node: &Node) -> JsonTree {
    let mut properties = Properties::default();
    if !node.kind.is_empty() {
        properties.add_value("type", node.kind.as_str());
    }
    match node.inputs.get(Node::CODE_INPUT) {
        // Code is read verbatim, so it is written without escapes.
        Some(Input::Literal(code)) => properties.add_value(Node::CODE_INPUT, code.clone()),
        Some(input) => properties.add_value(Node::CODE_INPUT, input.to_json()),
        None => {}
    }
    for (name, input) in &node.inputs {
        if name != Node::CODE_INPUT {
            properties.add_value(name, input.to_json());
        }
    }
    if node.bypass {
        properties.add_value("#bypass", true);
    }
    properties.add_optional_value("#note", node.note.as_deref());
    JsonTree::Record(properties)
}

fn build_param_tree(param: &Param) -> JsonTree {
    let mut properties = Properties::default();
    properties.add_optional_value("type", param.ty.map(|ty| ty.as_str()));
    properties.add_optional_value("default", param.default.as_ref().map(Input::to_json));
    properties.add_optional_value("min", param.min);
    properties.add_optional_value("max", param.max);
    if !param.choices.is_empty() {
        properties.add_value("choices", param.choices.clone());
    }
    properties.add_optional_value("help", param.help.as_deref());
    properties.add_missing_values(&param.extra);
    JsonTree::Record(properties)
}

fn build_layout_properties(layout: &Layout) -> Properties {
    let mut properties = Properties::default();
    if !layout.groups.is_empty() {
        properties.add_value(".frames", json!(layout.groups));
    }
    for (name, &position) in &layout.positions {
        properties.add_value(name, position);
    }
    properties.add_missing_values(&layout.extra);
    properties
}
