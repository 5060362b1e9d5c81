//! What the functions that draw the canvas share within one frame.

use std::collections::BTreeSet;

use super::title_editor::TitleEditor;
use super::wire_drag::WireDrag;
use crate::model::action::Action;
use crate::model::session::Session;
use crate::render::NodeThumbnails;
use crate::view::graph_view::GraphView;

/// Below this zoom, the rows of a node are too small to read or click, and are omitted.
const MIN_ROW_ZOOM: f32 = 0.6;
/// Below this zoom, titles and sockets are omitted too.
const MIN_TITLE_ZOOM: f32 = 0.2;

/// The render results that are shown on nodes.
#[derive(Debug)]
pub struct Overlays<'a> {
    pub thumbnails: &'a mut NodeThumbnails,
    /// For each pass, the paths of its nodes, joined by `/`. Empty to show no pass tags.
    pub pass_nodes: &'a [BTreeSet<String>],
}

/// The model, the state of the gestures in progress, and the actions that have been requested in this frame.
#[derive(Debug)]
pub struct CanvasContext<'a> {
    pub session: &'a Session,
    pub graph_view: &'a GraphView,
    /// Screen points per canvas point.
    pub zoom: f32,
    pub title_editor: &'a mut TitleEditor,
    pub wire_drag: &'a mut Option<WireDrag>,
    pub actions: &'a mut Vec<Action>,
}

/// How much of a node is drawn, in increasing order.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum DetailLevel {
    /// The outline and the thumbnail.
    Minimal,
    /// Also the title, the sockets and the pass tags.
    Summary,
    /// Also the rows with their value editors.
    Full,
}

impl DetailLevel {
    pub fn from_zoom(zoom: f32) -> Self {
        if zoom >= MIN_ROW_ZOOM {
            Self::Full
        } else if zoom >= MIN_TITLE_ZOOM {
            Self::Summary
        } else {
            Self::Minimal
        }
    }
}
