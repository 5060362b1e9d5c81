//! Edits to node positions and frames.

use effuse::Graph;
use effuse::edit::remove_from_groups;
use effuse::graph::NodeGroup;
use egui::{Pos2, pos2};

use super::Session;
use crate::model::action::NodePosition;
use crate::model::error::EditResult;
use crate::model::socket::contains_node;

const DEFAULT_FRAME_TITLE: &str = "Frame";

/// Converts `position` to the graph file's representation, in whole points.
pub fn to_stored_position(position: Pos2) -> [f64; 2] {
    [position.x.round().into(), position.y.round().into()]
}

/// Converts a position in a graph file. Returns `None` if it overflows `f32`.
pub fn from_stored_position([x, y]: [f64; 2]) -> Option<Pos2> {
    Some(pos2(x as f32, y as f32)).filter(|position| position.is_finite())
}

impl Session {
    /// Like `edit_scope`, for an `edit` that changes only positions. The graph view then updates only those.
    fn edit_positions(&mut self, edit: impl FnOnce(&mut Graph)) -> EditResult {
        self.edit_scope(edit)?;
        self.position_revision += 1;
        Ok(())
    }

    /// Stores those of `positions` whose nodes have no stored position.
    pub fn store_missing_positions<'a>(&mut self, positions: impl Iterator<Item = (&'a str, Pos2)>) -> EditResult {
        self.edit_positions(|scope| {
            for (name, position) in positions {
                if !scope.layout.positions.contains_key(name) {
                    scope.layout.positions.insert(name.to_owned(), to_stored_position(position));
                }
            }
        })
    }

    pub fn move_nodes(&mut self, positions: Vec<NodePosition>) -> EditResult {
        self.edit_positions(|scope| {
            for NodePosition { node, position } in positions {
                if contains_node(scope, &node) {
                    scope.layout.positions.insert(node, to_stored_position(position));
                }
            }
        })
    }

    /// Moves the selected nodes out of their frames and into a new one.
    pub fn create_frame(&mut self) -> EditResult {
        let names = self.collect_selected_nodes();
        self.edit_scope(|scope| {
            remove_from_groups(&mut scope.layout, &names);
            let frame = NodeGroup { title: DEFAULT_FRAME_TITLE.into(), nodes: names.into_iter().collect() };
            scope.layout.groups.push(frame);
        })
    }

    /// Removes the selected nodes from their frames.
    pub fn leave_frames(&mut self) -> EditResult {
        let names = self.collect_selected_nodes();
        self.edit_scope(|scope| remove_from_groups(&mut scope.layout, &names))
    }

    /// Returns the frame that contains the node `name`.
    pub fn find_frame(&self, name: &str) -> Option<&NodeGroup> {
        let frames = &self.get_scope().layout.groups;
        frames.iter().find(|frame| frame.nodes.iter().any(|member| member == name))
    }

    /// Applies `edit` to the frame of the open scope that equals `frame`, if there is one.
    pub fn edit_frame(&mut self, frame: &NodeGroup, edit: impl FnOnce(&mut NodeGroup)) -> EditResult {
        self.edit_scope(|scope| {
            if let Some(existing) = scope.layout.groups.iter_mut().find(|existing| *existing == frame) {
                edit(existing);
            }
        })
    }

    pub fn remove_frame(&mut self, frame: &NodeGroup) -> EditResult {
        self.edit_scope(|scope| scope.layout.groups.retain(|existing| existing != frame))
    }
}
