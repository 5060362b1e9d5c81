//! The graph view: the nodes, sockets and links of the open scope, with their sizes and positions.
//!
//! It is derived from the session by [`GraphView::synchronize_with`]. Its elements are in slot maps, so a key stays
//! valid for as long as its element exists, and never refers to another element afterward. A gesture can therefore
//! hold keys across edits and reloads.

mod connections;
mod descriptors;
mod elements;
mod geometry;
mod positions;
mod store;
mod synchronize;

pub use self::connections::rank_port;
pub use self::elements::{InputKey, Link, LinkKey, NodeKey, NodeView, OutputKey, Socket};
pub use self::geometry::{Geometry, create_wire_curve};
pub use self::store::GraphView;
pub use self::synchronize::recompute_layout;
