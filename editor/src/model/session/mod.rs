//! A document with its editing state: the open scope, the selection, the probe and the compiler's results.
//!
//! The submodules hold the methods that change a session, by topic.

mod files;
mod inputs;
mod layout;
mod navigation;
mod nodes;
mod subgraphs;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use effuse::compiler::Probe;
use effuse::graph::Wire;
use effuse::library::{Definition, Library};
use effuse::{Catalog, Diagnostic, Graph, Type};

pub use self::layout::{from_stored_position, to_stored_position};
use super::definitions::{CatalogListing, ScopeDefinitions};
use super::document::Document;
use super::error::{EditError, EditResult};
use super::scope::ScopeLocation;
use super::socket::{contains_node, is_boundary_node};

/// The inferred type of each output of a node, by the node's path from the root graph.
pub type OutputTypes = BTreeMap<Vec<String>, Vec<Type>>;

/// A document with its editing state.
#[derive(Debug)]
pub struct Session {
    document: Document,
    /// The contents of the document's file, while they conflict with unsaved changes.
    conflicting_graph: Option<Graph>,

    catalog_listing: Arc<CatalogListing>,
    library: Library,
    /// Incremented when the catalog or a file that the graph reads has changed.
    file_epoch: u64,

    location: ScopeLocation,
    scope_definitions: ScopeDefinitions,
    /// The definitions of the inline subgraphs in the scope's file.
    subgraph_definitions: Vec<Arc<Definition>>,

    /// The names of the selected nodes, which may include boundary nodes.
    selection: BTreeSet<String>,
    /// The names of the nodes that show all of their inputs.
    expanded_nodes: BTreeSet<String>,
    /// The output that the preview shows instead of the graph's.
    probe: Option<Probe>,

    diagnostics: Vec<Diagnostic>,
    output_types: OutputTypes,

    /// Incremented when state outside the document that the graph view depends on has changed.
    view_revision: u64,
    /// The number of the document's revisions in which only the positions of nodes have changed.
    position_revision: u64,
}

/// Identifies the state from which the graph view is derived. Equal revisions of a session give equal views.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SessionRevision {
    /// Changes with everything except the positions of nodes.
    pub structure: u64,
    pub positions: u64,
}

impl Session {
    /// Opens the root graph of `document`. Definitions are loaded by the first call to `resolve_references`.
    pub fn new(document: Document, catalog_listing: Arc<CatalogListing>) -> Self {
        Self {
            document,
            conflicting_graph: None,
            library: Library::new(catalog_listing.get_catalog()),
            catalog_listing,
            file_epoch: 0,
            location: ScopeLocation::default(),
            scope_definitions: ScopeDefinitions::default(),
            subgraph_definitions: Vec::new(),
            selection: BTreeSet::new(),
            expanded_nodes: BTreeSet::new(),
            probe: None,
            diagnostics: Vec::new(),
            output_types: OutputTypes::new(),
            view_revision: 0,
            position_revision: 0,
        }
    }

    pub fn get_revision(&self) -> SessionRevision {
        let structural_edit_count = self.document.get_revision() - self.position_revision;
        SessionRevision { structure: structural_edit_count + self.view_revision, positions: self.position_revision }
    }

    pub fn get_document(&self) -> &Document {
        &self.document
    }

    /// Returns the graph that is open on the canvas.
    pub fn get_scope(&self) -> &Graph {
        self.location.get_graph(self.document.get_graph())
    }

    /// Returns the root graph of the file that contains the open scope.
    pub fn get_scope_file(&self) -> &Graph {
        self.location.get_file(self.document.get_graph())
    }

    /// Returns the names of the subgraph nodes that lead from the root graph to the open scope.
    pub fn get_scope_path(&self) -> &[String] {
        self.location.get_path()
    }

    /// Returns whether the open scope is in a file other than the document's.
    pub fn is_read_only(&self) -> bool {
        self.location.is_external()
    }

    pub fn get_catalog(&self) -> &Catalog {
        self.catalog_listing.get_catalog()
    }

    pub fn get_catalog_listing(&self) -> &CatalogListing {
        &self.catalog_listing
    }

    pub fn get_scope_definitions(&self) -> &ScopeDefinitions {
        &self.scope_definitions
    }

    /// Returns the definition of `kind`, if a node in the open scope has that type and it is valid.
    pub fn get_definition(&self, kind: &str) -> Option<&Arc<Definition>> {
        self.scope_definitions.get_definition(kind)
    }

    /// Returns the node types that can be added by name: the file's inline subgraphs, then the catalog's nodes.
    pub fn list_available_definitions(&self) -> impl Iterator<Item = &Definition> {
        let catalog_definitions = self.catalog_listing.load_entries().iter().flatten();
        self.subgraph_definitions.iter().chain(catalog_definitions).map(Arc::as_ref)
    }

    pub fn get_selection(&self) -> &BTreeSet<String> {
        &self.selection
    }

    /// Returns the selection without boundary nodes.
    pub fn collect_selected_nodes(&self) -> BTreeSet<String> {
        let nodes = &self.get_scope().nodes;
        self.selection.iter().filter(|name| nodes.contains_key(*name)).cloned().collect()
    }

    /// Returns the first name in the selection that is not a boundary node.
    pub fn find_first_selected_node(&self) -> Option<&str> {
        self.selection.iter().map(String::as_str).find(|name| !is_boundary_node(name))
    }

    /// Returns the name of the selected node, if exactly one is selected.
    pub fn get_single_selection(&self) -> Option<&str> {
        if self.selection.len() == 1 { self.selection.first().map(String::as_str) } else { None }
    }

    pub fn get_expanded_nodes(&self) -> &BTreeSet<String> {
        &self.expanded_nodes
    }

    pub fn get_probe(&self) -> Option<&Probe> {
        self.probe.as_ref()
    }

    /// Returns the probe of `wire` in the open scope.
    pub fn create_probe(&self, wire: Wire) -> Probe {
        Probe { subgraph_path: self.get_scope_path().to_vec(), wire }
    }

    pub fn get_diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Returns the diagnostics of the node `name` in the open scope, including those inside it if it is a subgraph.
    pub fn list_node_diagnostics<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Diagnostic> {
        self.diagnostics.iter().filter(move |diagnostic| {
            let relative_path = diagnostic.node.strip_prefix(self.get_scope_path());
            relative_path.and_then(<[String]>::first).is_some_and(|first| first == name)
        })
    }

    pub fn set_diagnostics(&mut self, diagnostics: Vec<Diagnostic>) {
        self.diagnostics = diagnostics;
    }

    pub fn get_output_types(&self) -> &OutputTypes {
        &self.output_types
    }

    pub fn set_output_types(&mut self, output_types: OutputTypes) {
        self.output_types = output_types;
        self.view_revision += 1;
    }

    /// Resolves the scope and the node types again, and removes deleted nodes from the selection and the probe.
    ///
    /// Must be called after the structure changes. An undo or a reload can remove anything, including the open scope.
    pub fn resolve_references(&mut self) {
        let root = self.document.get_graph();
        self.location = ScopeLocation::resolve(self.location.get_path(), root, &mut self.library);
        let file = self.location.get_file(root);
        let scope = self.location.get_graph(root);

        self.scope_definitions = ScopeDefinitions::load(scope, file, &mut self.library);
        self.subgraph_definitions.clear();
        for name in file.subgraphs.keys() {
            self.subgraph_definitions.extend(self.library.load_definition(&format!("#{name}"), file));
        }

        self.selection.retain(|name| contains_node(scope, name));
        if let Some(probe) = &self.probe
            && let Some(relative_path) = probe.subgraph_path.strip_prefix(self.location.get_path())
            && !contains_node(scope, relative_path.first().unwrap_or(&probe.wire.node))
        {
            self.probe = None;
        }
    }

    /// Loads the definition of `kind` as the scope's file sees it. The scope need not use that type.
    fn load_definition(&mut self, kind: &str) -> Option<Arc<Definition>> {
        let file = self.location.get_file(self.document.get_graph());
        self.library.load_definition(kind, file).ok()
    }

    /// Calls `edit` with the document's root graph, whichever scope is open.
    pub fn edit_root_graph<T>(&mut self, edit: impl FnOnce(&mut Graph) -> T) -> T {
        self.document.edit_graph(edit)
    }

    /// Calls `edit` with the document's root graph and the name of the open scope among its subgraphs.
    fn edit_file<T>(&mut self, edit: impl FnOnce(&mut Graph, Option<&str>) -> T) -> EditResult<T> {
        if self.is_read_only() {
            return Err(EditError::ReadOnlyScope);
        }
        let subgraph_name = self.location.get_subgraph_name();
        Ok(self.document.edit_graph(|file| edit(file, subgraph_name)))
    }

    /// Calls `edit` with the open scope.
    pub fn edit_scope<T>(&mut self, edit: impl FnOnce(&mut Graph) -> T) -> EditResult<T> {
        let result = self.edit_file(|file, subgraph_name| file.get_scope_mut(subgraph_name).map(edit))?;
        result.ok_or(EditError::MissingScope)
    }
}
