//! The scope: the graph or subgraph that is open on the canvas.

use std::sync::Arc;

use effuse::Graph;
use effuse::library::{Definition, Library};

/// Locates the open scope relative to the document's root graph. The default is the root graph itself.
#[derive(Debug, Default)]
pub struct ScopeLocation {
    /// The names of the subgraph nodes that lead from the root graph to the scope.
    path: Vec<String>,
    /// The file that contains the scope, unless it is the document's own. Such a scope is read-only.
    external_subgraph: Option<Arc<Definition>>,
    /// The scope's key in the `subgraphs` of its file, or `None` for the root graph of that file.
    subgraph_name: Option<String>,
}

impl ScopeLocation {
    /// Follows `path` from `root`, and stops before the first name that is not a subgraph node.
    pub fn resolve(path: &[String], root: &Graph, library: &mut Library) -> Self {
        let mut location = Self::default();
        for name in path {
            let Some(node) = location.get_graph(root).nodes.get(name) else { break };
            let file = location.get_file(root);
            let inline_name = node.kind.strip_prefix('#').filter(|name| file.subgraphs.contains_key(*name));
            if let Some(inline_name) = inline_name {
                location.subgraph_name = Some(inline_name.to_owned());
            } else if let Ok(definition) = library.load_definition(&node.kind, file)
                && definition.as_subgraph().is_some()
            {
                location.external_subgraph = Some(definition);
                location.subgraph_name = None;
            } else {
                break;
            }
            location.path.push(name.clone());
        }
        location
    }

    pub fn get_path(&self) -> &[String] {
        &self.path
    }

    pub fn get_subgraph_name(&self) -> Option<&str> {
        self.subgraph_name.as_deref()
    }

    pub fn is_external(&self) -> bool {
        self.external_subgraph.is_some()
    }

    /// Returns the root graph of the file that contains the scope.
    pub fn get_file<'a>(&'a self, root: &'a Graph) -> &'a Graph {
        self.external_subgraph.as_deref().and_then(Definition::as_subgraph).unwrap_or(root)
    }

    /// Returns the scope itself, or the root graph of its file if the scope has been removed since `resolve`.
    pub fn get_graph<'a>(&'a self, root: &'a Graph) -> &'a Graph {
        let file = self.get_file(root);
        file.get_scope(self.get_subgraph_name()).unwrap_or(file)
    }
}

/// Returns the path of the node `name` in the scope at `scope_path`.
pub fn build_node_path(scope_path: &[String], name: &str) -> Vec<String> {
    let mut path = scope_path.to_vec();
    path.push(name.to_owned());
    path
}
