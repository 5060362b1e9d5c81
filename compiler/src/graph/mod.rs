//! The graph document: the in-memory form of a graph file.
//!
//! A [`Graph`] holds everything that its file held, including invalid values and unknown keys, so that an editor can
//! open and save it without loss. The compiler validates it.

mod color;
mod document;
mod input;
mod json_tree;
mod key_locations;
mod origin;
mod read;
mod shipped;
mod syntax;
mod types;
mod write;

pub use color::{format_color, parse_color};
pub use document::{ColorSpace, FORMAT_VERSION, Graph, Layout, Node, NodeGroup, Param, Preview, TestCase};
pub use input::{Input, Wire};
pub(crate) use key_locations::KeyLocations;
pub use origin::{FileReader, FileSystem, Origin};
pub use shipped::list_shipped_graphs;
pub(crate) use syntax::strip_byte_order_mark;
pub use types::Type;
