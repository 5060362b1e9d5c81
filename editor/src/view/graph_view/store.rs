//! The container of the graph view's elements, and lookups in it.

use std::collections::HashMap;
use std::ops::Index;

use effuse::graph::{Input, NodeGroup, Wire};
use egui::{Pos2, Rect, vec2};
use slotmap::SlotMap;

use super::elements::{InputKey, InputSocket, Link, LinkKey, NodeKey, NodeView, OutputKey, OutputSocket, Socket};
use crate::model::socket::{InputPath, OutputPath, PARAMETERS_NODE, SocketPath};
use crate::view::metrics::{FRAME_MARGIN, NODE_WIDTH};

/// The nodes, sockets and links of the open scope. It can be indexed with the key of any element that it contains.
#[derive(Debug, Default)]
pub struct GraphView {
    pub(super) nodes: SlotMap<NodeKey, NodeView>,
    pub(super) inputs: SlotMap<InputKey, InputSocket>,
    pub(super) outputs: SlotMap<OutputKey, OutputSocket>,
    pub(super) links: SlotMap<LinkKey, Link>,
    pub(super) keys_by_name: HashMap<String, NodeKey>,
    /// The scope's nodes by name, then the boundary nodes. This is the drawing order.
    pub(super) node_order: Vec<NodeKey>,
    /// The path of the scope that the elements belong to.
    pub(super) scope_path: Vec<String>,
    /// The positions that automatic layout has assigned, by node name. A node keeps its entry after the document
    /// stores a position for it, so that an undo moves it back.
    pub(super) automatic_positions: HashMap<String, Pos2>,
}

impl GraphView {
    /// Returns the nodes in drawing order.
    pub fn iter_nodes(&self) -> impl DoubleEndedIterator<Item = (NodeKey, &NodeView)> {
        self.node_order.iter().map(|&key| (key, &self.nodes[key]))
    }

    pub fn iter_links(&self) -> impl Iterator<Item = (LinkKey, Link)> {
        self.links.iter().map(|(key, &link)| (key, link))
    }

    /// Returns the name and position of each node.
    pub fn iter_positions(&self) -> impl Iterator<Item = (&str, Pos2)> {
        self.nodes.values().map(|node| (node.name.as_str(), node.position))
    }

    pub fn contains_socket(&self, socket: Socket) -> bool {
        match socket {
            Socket::Input(key) => self.inputs.contains_key(key),
            Socket::Output(key) => self.outputs.contains_key(key),
        }
    }

    pub fn contains_link(&self, key: LinkKey) -> bool {
        self.links.contains_key(key)
    }

    pub fn find_node_key(&self, name: &str) -> Option<NodeKey> {
        self.keys_by_name.get(name).copied()
    }

    pub fn find_node(&self, name: &str) -> Option<&NodeView> {
        self.find_node_key(name).map(|key| &self.nodes[key])
    }

    /// Returns the node that `socket` belongs to.
    pub fn get_owner(&self, socket: Socket) -> &NodeView {
        match socket {
            Socket::Input(key) => &self.nodes[self.inputs[key].node],
            Socket::Output(key) => &self.nodes[self.outputs[key].node],
        }
    }

    pub fn find_input(&self, path: &InputPath) -> Option<InputKey> {
        let node = self.find_node(&path.node)?;
        node.inputs.iter().copied().find(|&key| self.inputs[key].port.name == path.port)
    }

    pub fn find_output(&self, path: &OutputPath) -> Option<OutputKey> {
        let node = self.find_node(&path.node)?;
        node.outputs.iter().copied().find(|&key| self.outputs[key].name == path.output)
    }

    pub fn find_socket(&self, path: &SocketPath) -> Option<Socket> {
        match path {
            SocketPath::Input(path) => self.find_input(path).map(Socket::Input),
            SocketPath::Output(path) => self.find_output(path).map(Socket::Output),
        }
    }

    pub fn get_input_path(&self, key: InputKey) -> InputPath {
        let input = &self.inputs[key];
        InputPath::new(&self.nodes[input.node].name, &input.port.name)
    }

    pub fn get_output_path(&self, key: OutputKey) -> OutputPath {
        let output = &self.outputs[key];
        OutputPath::new(&self.nodes[output.node].name, &output.name)
    }

    pub fn get_socket_path(&self, socket: Socket) -> SocketPath {
        match socket {
            Socket::Input(key) => SocketPath::Input(self.get_input_path(key)),
            Socket::Output(key) => SocketPath::Output(self.get_output_path(key)),
        }
    }

    /// Returns the output that `input` reads, or `None` for a literal or a source that does not exist.
    pub(super) fn find_source(&self, input: &Input) -> Option<OutputKey> {
        match input {
            Input::Literal(_) => None,
            Input::Param(name) => self.find_output(&OutputPath::new(PARAMETERS_NODE, name)),
            Input::Wire(wire) => {
                let node = self.find_node(&wire.node)?;
                match &node.definition {
                    Some(definition) => {
                        let selection = definition.resolve_selector(wire.selector.as_deref());
                        node.outputs.get(selection.output_index).copied()
                    }
                    None => node.outputs.first().copied(),
                }
            }
        }
    }

    /// Returns the wire that reads `output`, or `None` if `output` is a parameter.
    pub fn create_wire(&self, output: OutputKey) -> Option<Wire> {
        let output = &self.outputs[output];
        let node = &self.nodes[output.node];
        if node.is_parameters_node() {
            return None;
        }
        let selector = if node.outputs.len() > 1 { Some(output.name.clone()) } else { None };
        Some(Wire { node: node.name.clone(), selector })
    }

    /// Returns the wire or parameter reference that reads `output`.
    pub fn create_input(&self, output: OutputKey) -> Input {
        match self.create_wire(output) {
            Some(wire) => Input::Wire(wire),
            None => Input::Param(self.outputs[output].name.clone()),
        }
    }

    /// Returns the bounding box of the nodes in `names`, or `None` if none of them exists.
    pub fn compute_bounds<'a>(&self, names: impl IntoIterator<Item = &'a String>) -> Option<Rect> {
        let nodes = names.into_iter().filter_map(|name| self.find_node(name));
        nodes.map(NodeView::get_rect).reduce(Rect::union)
    }

    pub fn compute_frame_rect(&self, frame: &NodeGroup) -> Option<Rect> {
        self.compute_bounds(&frame.nodes).map(|bounds| bounds + FRAME_MARGIN)
    }

    /// Returns the index of the first of `frames` that contains `position`.
    pub fn find_frame_at(&self, frames: &[NodeGroup], position: Pos2) -> Option<usize> {
        frames.iter().position(|frame| self.compute_frame_rect(frame).is_some_and(|rect| rect.contains(position)))
    }

    /// Returns the point of a grid around `target` that is nearest to it, and at which a typical node would overlap
    /// no other. Returns `target` if there is none.
    pub fn find_free_position(&self, target: Pos2) -> Pos2 {
        const GRID_RADIUS: i8 = 12;
        const GRID_SPACING: f32 = 40.0;
        const TYPICAL_NODE_HEIGHT: f32 = 190.0;
        const CLEARANCE: f32 = 16.0;

        let mut free_positions = Vec::new();
        for x in -GRID_RADIUS..=GRID_RADIUS {
            for y in -GRID_RADIUS..=GRID_RADIUS {
                let position = target + GRID_SPACING * vec2(x.into(), y.into());
                let rect = Rect::from_min_size(position, vec2(NODE_WIDTH, TYPICAL_NODE_HEIGHT)).expand(CLEARANCE);
                if self.nodes.values().all(|node| !node.get_rect().intersects(rect)) {
                    free_positions.push(position);
                }
            }
        }
        free_positions.into_iter().min_by_key(|position| position.distance(target) as u32).unwrap_or(target)
    }
}

macro_rules! impl_index {
    ($field:ident: $key:ty => $element:ty) => {
        impl Index<$key> for GraphView {
            type Output = $element;

            fn index(&self, key: $key) -> &$element {
                &self.$field[key]
            }
        }
    };
}

impl_index!(nodes: NodeKey => NodeView);
impl_index!(inputs: InputKey => InputSocket);
impl_index!(outputs: OutputKey => OutputSocket);
impl_index!(links: LinkKey => Link);
