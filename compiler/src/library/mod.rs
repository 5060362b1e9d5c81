//! Node types: their ports, their help and their code.
//!
//! A [`Catalog`] holds the node types that have names: the built-in ones, and those that a host adds. A [`Library`]
//! resolves the `type` of a node, which is such a name, the path of a file, or `#name` for an embedded subgraph, to a
//! [`Definition`].

mod catalog;
mod definition;
mod example;
mod file_cache;
mod node_file;
mod node_table;
mod resolver;
mod schema;

pub use catalog::Catalog;
pub(crate) use definition::Body;
pub use definition::{Definition, OutputSelection};
pub use resolver::Library;
