//! The dimensions of nodes and frames, in canvas points.

use egui::{Margin, Vec2, vec2};

pub const NODE_WIDTH: f32 = 204.0;
pub const NODE_PADDING: f32 = 6.0;
pub const HEADER_HEIGHT: f32 = 26.0;
/// The height of the row of one input or output.
pub const ROW_HEIGHT: f32 = 22.0;
/// The height of the strip that shows or hides a node's collapsed inputs.
pub const EXPANDER_HEIGHT: f32 = 0.75 * ROW_HEIGHT;
pub const THUMBNAIL_SIZE: Vec2 = vec2(96.0, 54.0);
/// The distance from a frame's nodes to its outline. The top margin contains the title.
pub const FRAME_MARGIN: Margin = Margin { left: 20, right: 20, top: 60, bottom: 20 };
