//! Assigning positions to the nodes of the graph view.

use std::collections::BTreeSet;

use effuse::Graph;
use slotmap::SecondaryMap;

use super::elements::NodeKey;
use super::store::GraphView;
use crate::model::session::from_stored_position;
use crate::model::socket::{OUTPUT_NODE, PARAMETERS_NODE};
use crate::view::layout::{Edge, LayoutGraph, LayoutNode, complete_layout};

impl GraphView {
    /// Takes each node's position from `scope`, or else from a previous automatic layout, or else from a new one.
    pub fn update_positions(&mut self, scope: &Graph) {
        let mut unpositioned_nodes = BTreeSet::new();
        for (key, node) in &mut self.nodes {
            let stored_position = scope.layout.positions.get(&node.name).copied().and_then(from_stored_position);
            if let Some(position) = stored_position.or_else(|| self.automatic_positions.get(&node.name).copied()) {
                node.position = position;
            } else {
                unpositioned_nodes.insert(key);
            }
        }
        if unpositioned_nodes.is_empty() {
            return;
        }
        let positions = complete_layout(&self.build_layout_graph(scope, &unpositioned_nodes));
        for (key, position) in self.node_order.iter().zip(positions) {
            if unpositioned_nodes.contains(key) {
                let node = &mut self.nodes[*key];
                node.position = position;
                self.automatic_positions.insert(node.name.clone(), position);
            }
        }
    }

    /// The nodes of the result are in drawing order, so the layout does not depend on the history of the slot maps.
    fn build_layout_graph(&self, scope: &Graph, unpositioned: &BTreeSet<NodeKey>) -> LayoutGraph {
        let indices: SecondaryMap<NodeKey, usize> = self.node_order.iter().copied().zip(0..).collect();
        let find_index = |name: &str| self.find_node_key(name).map(|key| indices[key]);
        let mut nodes = Vec::new();
        let mut edges = Vec::new();
        for (key, node) in self.iter_nodes() {
            let position = if unpositioned.contains(&key) { None } else { Some(node.position) };
            nodes.push(LayoutNode { size: node.size, position });
            for link in node.inputs.iter().filter_map(|&input| self.inputs[input].link) {
                let source_node = self.outputs[self.links[link].source].node;
                edges.push(Edge { source: indices[source_node], target: indices[key] });
            }
        }
        let mut frames = Vec::new();
        for frame in &scope.layout.groups {
            frames.push(frame.nodes.iter().filter_map(|name| find_index(name)).collect());
        }
        LayoutGraph {
            nodes,
            edges,
            frames,
            parameters_node: find_index(PARAMETERS_NODE),
            output_node: indices[self.keys_by_name[OUTPUT_NODE]],
        }
    }
}
