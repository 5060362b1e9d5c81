//! The version of a document that a worker renders.

use std::sync::Arc;

use effuse::{Catalog, Graph};

/// An immutable version of a graph. Equality is identity: an equal copy of the graph is a different snapshot.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub graph: Arc<Graph>,
    /// Its clones share a cache, so no worker parses an unchanged node file twice.
    pub catalog: Catalog,
    /// Incremented when the catalog, or a file that the graph reads, changes.
    pub file_epoch: u64,
}

impl PartialEq for Snapshot {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.graph, &other.graph) && self.file_epoch == other.file_epoch
    }
}
