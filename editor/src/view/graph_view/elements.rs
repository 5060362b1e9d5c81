//! The elements of the graph view, and their keys.

use std::sync::Arc;

use effuse::Type;
use effuse::library::{Definition, Port};
use egui::{Pos2, Rect, Vec2};

use crate::model::socket::{PARAMETERS_NODE, is_boundary_node};

slotmap::new_key_type! {
    /// Identifies a [`NodeView`].
    pub struct NodeKey;
    /// Identifies an [`InputSocket`].
    pub struct InputKey;
    /// Identifies an [`OutputSocket`].
    pub struct OutputKey;
    /// Identifies a [`Link`].
    pub struct LinkKey;
}

/// A node of the scope, or a boundary node.
#[derive(Debug, Default)]
pub struct NodeView {
    pub name: String,
    /// `None` for a boundary node, and for a node whose type fails to load.
    pub definition: Option<Arc<Definition>>,
    /// The inputs that are not collapsed, from top to bottom.
    pub inputs: Vec<InputKey>,
    /// From top to bottom.
    pub outputs: Vec<OutputKey>,
    /// The number of collapsed inputs, which is 0 while the node is expanded. `None` if the node has no expander.
    pub collapsed_input_count: Option<usize>,
    /// The first numeric output that is connected, or else the first output. `None` if the node has no thumbnail.
    pub thumbnail_output: Option<OutputKey>,
    /// The top-left corner, in canvas coordinates.
    pub position: Pos2,
    pub size: Vec2,
}

impl NodeView {
    pub fn get_rect(&self) -> Rect {
        Rect::from_min_size(self.position, self.size)
    }

    pub fn is_boundary(&self) -> bool {
        is_boundary_node(&self.name)
    }

    pub fn is_parameters_node(&self) -> bool {
        self.name == PARAMETERS_NODE
    }

    pub fn is_subgraph(&self) -> bool {
        self.definition.as_ref().is_some_and(|definition| definition.as_subgraph().is_some())
    }
}

/// An input of a node.
#[derive(Debug)]
pub struct InputSocket {
    pub node: NodeKey,
    pub port: Port,
    /// The center of the socket, relative to the node's top-left corner.
    pub offset: Vec2,
    /// Whether the input holds a wire or a parameter reference, even one whose source does not exist.
    pub is_connected: bool,
    pub link: Option<LinkKey>,
}

/// An output of a node.
#[derive(Debug)]
pub struct OutputSocket {
    pub node: NodeKey,
    pub name: String,
    /// The inferred type, or the declared type until the compiler has reported one.
    pub ty: Type,
    /// The center of the socket, relative to the node's top-left corner.
    pub offset: Vec2,
}

/// A socket on either side of a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Socket {
    Input(InputKey),
    Output(OutputKey),
}

/// The two ends of an existing or proposed wire.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub source: OutputKey,
    pub target: InputKey,
}
