//! The input of the layout algorithm.

use egui::{Pos2, Vec2};

/// An index into [`LayoutGraph::nodes`].
pub type NodeIndex = usize;

/// A graph of rectangles. The order of its nodes and edges breaks ties, so the layout is deterministic.
#[derive(Debug)]
pub struct LayoutGraph {
    pub nodes: Vec<LayoutNode>,
    pub edges: Vec<Edge>,
    /// The members of each frame.
    pub frames: Vec<Vec<NodeIndex>>,
    pub parameters_node: Option<NodeIndex>,
    pub output_node: NodeIndex,
}

/// A rectangle to position.
#[derive(Clone, Copy, Debug)]
pub struct LayoutNode {
    pub size: Vec2,
    /// The top-left corner, if it is fixed.
    pub position: Option<Pos2>,
}

/// A wire from an output of `source` to an input of `target`.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub source: NodeIndex,
    pub target: NodeIndex,
}
