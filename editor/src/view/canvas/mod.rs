//! The node canvas.
//!
//! This is the only module that uses `egui_graph`, which pans and zooms the scene, and selects and drags nodes.
//! The contents of nodes, the sockets, the wires and the frames are drawn here.

mod context;
mod frames;
mod node;
mod node_rows;
mod sockets;
mod text;
mod thumbnail;
mod title_editor;
mod viewport;
mod widget;
mod wire_drag;
mod wires;

pub use self::context::Overlays;
pub use self::title_editor::TitleTarget;
pub use self::viewport::Reveal;
pub use self::widget::Canvas;
