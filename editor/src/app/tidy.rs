//! The `--tidy` command.

use std::path::Path;

use effuse::{Catalog, Graph};

use crate::view::graph_view::recompute_layout;

/// Recomputes the layout of the graph at `path` and of its inline subgraphs, and saves it.
pub fn tidy_file(path: &Path, catalog: &Catalog) -> effuse::Result<()> {
    let file = Graph::load(path)?;
    let mut graph = file.clone();
    for subgraph in graph.subgraphs.values_mut() {
        recompute_layout(subgraph, &file, catalog);
    }
    recompute_layout(&mut graph, &file, catalog);
    graph.save(path)
}
