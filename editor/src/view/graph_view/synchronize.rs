//! Deriving the graph view from the session. Elements are matched by name and updated in place, so they keep their keys.
//!
//! A node's size follows from its number of sockets, so no text is measured.

use std::borrow::Cow;
use std::collections::BTreeSet;

use effuse::library::{Library, Port};
use effuse::{Catalog, Graph};
use egui::{Vec2, vec2};
use slotmap::SecondaryMap;

use super::descriptors::{
    NodeDescriptor, OutputDescriptor, ViewSource, describe_node, describe_output_node, describe_parameters_node,
};
use super::elements::{InputSocket, Link, NodeKey, NodeView, OutputKey, OutputSocket};
use super::store::GraphView;
use crate::model::definitions::ScopeDefinitions;
use crate::model::session::{OutputTypes, Session, to_stored_position};
use crate::model::socket::{contains_node, find_input, is_boundary_node, is_connection};
use crate::view::metrics::{EXPANDER_HEIGHT, HEADER_HEIGHT, NODE_PADDING, NODE_WIDTH, ROW_HEIGHT, THUMBNAIL_SIZE};

/// Replaces the stored positions in `scope` with an automatic layout. `file` is the root graph of its file.
pub fn recompute_layout(scope: &mut Graph, file: &Graph, catalog: &Catalog) {
    scope.layout.positions.clear();
    let mut view = GraphView::default();
    view.update_elements(ViewSource {
        scope,
        scope_path: &[],
        definitions: &ScopeDefinitions::load(scope, file, &mut Library::new(catalog)),
        output_types: &OutputTypes::new(),
        expanded_nodes: &BTreeSet::new(),
    });
    for (name, position) in view.iter_positions() {
        scope.layout.positions.insert(name.to_owned(), to_stored_position(position));
    }
}

impl GraphView {
    /// Updates the view to match `session`. If another scope has been opened, all existing keys become invalid.
    pub fn synchronize_with(&mut self, session: &Session) {
        if self.scope_path != session.get_scope_path() {
            self.scope_path = session.get_scope_path().to_vec();
            self.automatic_positions.clear();
            self.remove_nodes_if(|_| true);
        }
        self.update_elements(ViewSource {
            scope: session.get_scope(),
            scope_path: session.get_scope_path(),
            definitions: session.get_scope_definitions(),
            output_types: session.get_output_types(),
            expanded_nodes: session.get_expanded_nodes(),
        });
    }

    fn update_elements(&mut self, source: ViewSource) {
        let scope = source.scope;
        self.remove_nodes_if(|name| !contains_node(scope, name));
        self.node_order.clear();
        // A node with the name of a boundary node is invalid, and is reported by the compiler.
        for (name, node) in scope.nodes.iter().filter(|(name, _)| !is_boundary_node(name)) {
            self.update_node(describe_node(name, node, source));
        }
        if !scope.params.is_empty() {
            self.update_node(describe_parameters_node(scope));
        }
        self.update_node(describe_output_node(scope));

        self.update_links(scope);
        self.select_thumbnail_outputs();
        self.update_positions(scope);
    }

    /// Removes each node whose name satisfies `predicate`, with its sockets. `update_links` removes its links.
    fn remove_nodes_if(&mut self, predicate: impl Fn(&str) -> bool) {
        for (_, key) in self.keys_by_name.extract_if(|name, _| predicate(name)) {
            self.nodes.remove(key);
        }
        self.inputs.retain(|_, input| self.nodes.contains_key(input.node));
        self.outputs.retain(|_, output| self.nodes.contains_key(output.node));
    }

    /// Creates or updates the node of `descriptor`, and appends it to the drawing order.
    fn update_node(&mut self, descriptor: NodeDescriptor) {
        let key = self.find_node_key(descriptor.name).unwrap_or_else(|| {
            let key = self.nodes.insert(NodeView { name: descriptor.name.to_owned(), ..NodeView::default() });
            self.keys_by_name.insert(descriptor.name.to_owned(), key);
            key
        });
        self.node_order.push(key);

        // The thumbnail is beside the outputs, and the inputs are below both.
        let first_output = descriptor.definition.and_then(|definition| definition.outputs.first());
        let has_thumbnail = first_output.is_some_and(|output| output.ty.is_numeric());
        let thumbnail_height = if has_thumbnail { THUMBNAIL_SIZE.y + 4.0 } else { 0.0 };
        let outputs_top = HEADER_HEIGHT + NODE_PADDING;
        let inputs_top = outputs_top + thumbnail_height.max(descriptor.outputs.len() as f32 * ROW_HEIGHT);
        let inputs_bottom = inputs_top + descriptor.inputs.len() as f32 * ROW_HEIGHT;
        let expander_height = if descriptor.collapsed_input_count.is_some() { EXPANDER_HEIGHT } else { 0.0 };
        self.update_outputs(key, &descriptor.outputs, outputs_top);
        self.update_inputs(key, descriptor.inputs, inputs_top);

        let node = &mut self.nodes[key];
        node.definition = descriptor.definition.cloned();
        node.collapsed_input_count = descriptor.collapsed_input_count;
        node.thumbnail_output = if has_thumbnail { node.outputs.first().copied() } else { None };
        node.size = vec2(NODE_WIDTH, (inputs_bottom + expander_height + NODE_PADDING).round());
    }

    fn update_outputs(&mut self, node: NodeKey, descriptors: &[OutputDescriptor], top: f32) {
        let mut unmatched_keys = std::mem::take(&mut self.nodes[node].outputs);
        for (row_index, &OutputDescriptor { name, ty }) in descriptors.iter().enumerate() {
            let offset = vec2(NODE_WIDTH, get_row_center(top, row_index));
            let key = match unmatched_keys.iter().position(|&key| self.outputs[key].name == name) {
                Some(index) => unmatched_keys.remove(index),
                None => self.outputs.insert(OutputSocket { node, name: name.to_owned(), ty, offset }),
            };
            self.outputs[key].ty = ty;
            self.outputs[key].offset = offset;
            self.nodes[node].outputs.push(key);
        }
        for key in unmatched_keys {
            self.outputs.remove(key);
        }
    }

    fn update_inputs(&mut self, node: NodeKey, ports: Vec<Cow<Port>>, top: f32) {
        let mut unmatched_keys = std::mem::take(&mut self.nodes[node].inputs);
        for (row_index, port) in ports.into_iter().enumerate() {
            let key = match unmatched_keys.iter().position(|&key| self.inputs[key].port.name == port.name) {
                Some(index) => unmatched_keys.remove(index),
                None => self.inputs.insert(InputSocket {
                    node,
                    port: Port::clone(&port),
                    offset: Vec2::ZERO,
                    is_connected: false,
                    link: None,
                }),
            };
            let input = &mut self.inputs[key];
            // This runs in every frame in which a number is dragged, and comparing is cheaper than cloning.
            if input.port != *port {
                input.port = port.into_owned();
            }
            input.offset = vec2(0.0, get_row_center(top, row_index));
            self.nodes[node].inputs.push(key);
        }
        for key in unmatched_keys {
            self.inputs.remove(key);
        }
    }

    /// A link keeps its key for as long as both of its ends are unchanged.
    fn update_links(&mut self, scope: &Graph) {
        self.links.retain(|_, link| self.inputs.contains_key(link.target));
        let targets: Vec<_> = self.inputs.keys().collect();
        for target in targets {
            let input = &self.inputs[target];
            let value = find_input(scope, &self.nodes[input.node].name, &input.port.name);
            let link = value.and_then(|value| self.find_source(value)).map(|source| Link { source, target });

            let input = &mut self.inputs[target];
            input.is_connected = value.is_some_and(is_connection);
            if let Some(stale_key) = input.link.take_if(|key| Some(self.links[*key]) != link) {
                self.links.remove(stale_key);
            }
            if let Some(link) = link {
                input.link.get_or_insert_with(|| self.links.insert(link));
            }
        }
    }

    fn select_thumbnail_outputs(&mut self) {
        let connected_outputs: SecondaryMap<OutputKey, ()> =
            self.links.values().map(|link| (link.source, ())).collect();
        for node in self.nodes.values_mut().filter(|node| node.thumbnail_output.is_some()) {
            let mut numeric_outputs = node.outputs.iter().copied().filter(|&key| self.outputs[key].ty.is_numeric());
            if let Some(output) = numeric_outputs.find(|&key| connected_outputs.contains_key(key)) {
                node.thumbnail_output = Some(output);
            }
        }
    }
}

fn get_row_center(top: f32, row_index: usize) -> f32 {
    top + (row_index as f32 + 0.5) * ROW_HEIGHT
}
