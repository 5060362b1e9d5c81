//! Resolves the `type` of a node to its definition.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::catalog::Catalog;
use super::definition::Definition;
use super::file_cache::FileKind;
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::error::{Error, Result};
use crate::graph::{Graph, Origin};

/// Resolves node types, and records the files that they come from.
///
/// A library reads each file at most once, so that one compilation sees one version of it. Create a new library to see
/// later changes.
#[derive(Debug)]
pub struct Library {
    catalog: Catalog,
    /// The result of loading each file that a node type has named by its path.
    loaded_files: FxHashMap<PathBuf, Result<Arc<Definition>, Vec<Diagnostic>>>,
    /// The files of the catalog's directories that a node type has named.
    catalog_files: FxHashSet<PathBuf>,
}

impl Library {
    /// Creates a library that looks up names in `catalog`.
    pub fn new(catalog: &Catalog) -> Self {
        Self { catalog: catalog.clone(), loaded_files: FxHashMap::default(), catalog_files: FxHashSet::default() }
    }

    /// Returns the definition of the node type `kind` in `file`, which is the root graph of a graph file.
    pub fn load_definition(&mut self, kind: &str, file: &Graph) -> Result<Arc<Definition>> {
        if kind.is_empty() {
            let diagnostic = Diagnostic::new(DiagnosticCode::UnknownNodeType, "the node has no `type`");
            return Err(diagnostic.with_help("add one; `effuse nodes` lists the node types").into());
        }
        if let Some(subgraph_name) = kind.strip_prefix('#') {
            let subgraph = find_embedded_subgraph(file, subgraph_name)?;
            return Ok(Arc::new(Definition::from_graph(kind, subgraph.clone())));
        }
        if let Some(file_kind) = FileKind::from_node_kind(kind) {
            return self.load_file(file_kind, file.origin.resolve_path(kind), &file.origin);
        }
        if let Some(path) = self.catalog.find_node_path(kind) {
            self.catalog_files.insert(path.to_owned());
        }
        self.catalog.get_definition(kind)
    }

    fn load_file(&mut self, kind: FileKind, path: PathBuf, referrer: &Origin) -> Result<Arc<Definition>> {
        let file_cache = self.catalog.get_file_cache();
        let result = self.loaded_files.entry(path).or_insert_with_key(|path| {
            file_cache.load_definition(kind, referrer.with_path(path.clone())).map_err(Error::into_diagnostics)
        });
        result.clone().map_err(Error::Graph)
    }

    /// Whether the node type `kind` is the path of a node file or a subgraph file.
    pub fn is_path(kind: &str) -> bool {
        FileKind::from_node_kind(kind).is_some()
    }

    /// Returns the files that the node types resolved so far refer to, including those that could not be read.
    pub fn list_files(&self) -> impl Iterator<Item = &Path> {
        self.loaded_files.keys().chain(&self.catalog_files).map(PathBuf::as_path)
    }
}

fn find_embedded_subgraph<'f>(file: &'f Graph, name: &str) -> Result<&'f Graph, Diagnostic> {
    file.subgraphs.get(name).ok_or_else(|| {
        Diagnostic::new(DiagnosticCode::UnknownNodeType, format!("this file has no subgraph named `{name}`"))
            .with_suggestion(name, file.subgraphs.keys().map(String::as_str))
    })
}
