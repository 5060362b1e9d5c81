//! A graph, its undo history and its file.

use std::path::Path;
use std::sync::Arc;

use effuse::edit::relocate_graph;
use effuse::fs::write_atomically;
use effuse::graph::FileSystem;
use effuse::{Catalog, Graph, Origin, Result};

const MAX_UNDO_STEP_COUNT: usize = 500;

/// The graph that is being edited. Edits accumulate until `commit_edits` makes them one undo step.
///
/// Graphs are copied on write, so the history, the backup and the render threads share them.
#[derive(Debug)]
pub struct Document {
    graph: Arc<Graph>,
    /// The graph at the last commit.
    committed_graph: Arc<Graph>,
    /// The graph as it was last loaded or saved. Its origin holds the file's path and text.
    saved_graph: Arc<Graph>,
    undo_stack: Vec<Arc<Graph>>,
    redo_stack: Vec<Arc<Graph>>,
    revision: u64,
    is_modified: bool,
}

impl Document {
    /// Creates an unmodified document with an empty history.
    pub fn new(graph: Graph) -> Self {
        let graph = Arc::new(graph);
        Self {
            committed_graph: graph.clone(),
            saved_graph: graph.clone(),
            graph,
            undo_stack: Vec::new(),
            redo_stack: Vec::new(),
            revision: 1,
            is_modified: false,
        }
    }

    /// Creates a document in which the recovered `graph` is an uncommitted edit of the file at its origin.
    pub(crate) fn from_recovered_graph(graph: Graph) -> Self {
        let origin = graph.origin.clone();
        let saved_graph = Graph::load_from(origin.clone()).unwrap_or(Graph { origin, ..Graph::default() });
        let mut document = Self::new(saved_graph);
        document.edit_graph(|current| *current = graph);
        document
    }

    /// Returns the current graph, including uncommitted edits.
    pub fn get_graph(&self) -> &Arc<Graph> {
        &self.graph
    }

    /// Returns a counter that is incremented whenever the graph may have changed.
    pub fn get_revision(&self) -> u64 {
        self.revision
    }

    /// Returns the path of the document's file, or `None` for a new or shipped graph.
    pub fn get_path(&self) -> Option<&Path> {
        let origin = &self.saved_graph.origin;
        if origin.is_shipped() || origin.path.as_os_str().is_empty() { None } else { Some(&origin.path) }
    }

    /// Returns the name to display for the document.
    pub fn get_name(&self) -> String {
        get_display_name(&self.saved_graph)
    }

    /// Returns whether the committed graph differs from the file.
    pub fn is_modified(&self) -> bool {
        self.is_modified
    }

    /// Returns whether the history has a step to undo.
    pub fn can_undo(&self) -> bool {
        !self.undo_stack.is_empty()
    }

    /// Returns whether the history has a step to redo.
    pub fn can_redo(&self) -> bool {
        !self.redo_stack.is_empty()
    }

    /// Applies `edit` to the graph, and returns its result.
    pub(crate) fn edit_graph<T>(&mut self, edit: impl FnOnce(&mut Graph) -> T) -> T {
        self.revision += 1;
        edit(Arc::make_mut(&mut self.graph))
    }

    /// Makes the edits since the previous commit one undo step, unless they have left the graph unchanged.
    pub(crate) fn commit_edits(&mut self) {
        let previous_graph = std::mem::replace(&mut self.committed_graph, self.graph.clone());
        if Arc::ptr_eq(&self.graph, &previous_graph) || self.graph == previous_graph {
            return;
        }
        let excess_count = self.undo_stack.len().saturating_sub(MAX_UNDO_STEP_COUNT);
        self.undo_stack.drain(..excess_count);
        self.undo_stack.push(previous_graph);
        self.redo_stack.clear();
        self.is_modified = self.graph != self.saved_graph;
    }

    pub(crate) fn undo_step(&mut self, catalog: &Catalog) {
        self.commit_edits();
        if let Some(graph) = self.undo_stack.pop() {
            self.redo_stack.push(self.graph.clone());
            self.restore_graph(graph, catalog);
        }
    }

    pub(crate) fn redo_step(&mut self, catalog: &Catalog) {
        self.commit_edits();
        if let Some(graph) = self.redo_stack.pop() {
            self.undo_stack.push(self.graph.clone());
            self.restore_graph(graph, catalog);
        }
    }

    fn restore_graph(&mut self, mut graph: Arc<Graph>, catalog: &Catalog) {
        // A step from before a Save As holds paths that are relative to the previous file.
        if graph.origin.path != self.saved_graph.origin.path {
            relocate_graph(Arc::make_mut(&mut graph), self.saved_graph.origin.clone(), catalog);
        }
        self.is_modified = graph != self.saved_graph;
        self.revision += 1;
        self.committed_graph = graph.clone();
        self.graph = graph;
    }

    /// Writes the graph to `path`, which becomes the document's file. An unmodified graph keeps its exact text.
    pub(crate) fn save_to_file(&mut self, path: &Path, catalog: &Catalog) -> Result<()> {
        self.commit_edits();
        let origin = Origin::new(path, FileSystem);
        let mut graph = Graph::clone(&self.graph);
        relocate_graph(&mut graph, origin.clone(), catalog);
        let text = match self.saved_graph.origin.get_text() {
            Some(saved_text) if graph == *self.saved_graph => saved_text.to_owned(),
            _ => graph.to_json(),
        };
        // Writing normalizes some values, such as 1.0 to 1, so later comparisons must use the graph as parsed.
        let written_graph = Arc::new(Graph::parse_from(&text, origin)?);
        write_atomically(path, text.as_bytes())?;
        self.saved_graph = written_graph.clone();
        self.restore_graph(written_graph, catalog);
        Ok(())
    }

    /// Returns the graph in the document's file, if its text has changed since it was loaded or saved.
    pub(crate) fn read_external_change(&self) -> Result<Option<Graph>> {
        let Some(path) = self.get_path() else { return Ok(None) };
        let graph = Graph::load(path)?;
        if graph.origin.get_text() == self.saved_graph.origin.get_text() { Ok(None) } else { Ok(Some(graph)) }
    }

    /// Records that the file contains `file_graph`, and replaces the current graph with it as one undo step.
    pub(crate) fn accept_external_change(&mut self, file_graph: Graph) {
        self.edit_graph(|graph| *graph = file_graph.clone());
        self.commit_edits();
        self.set_saved_graph(file_graph);
    }

    /// Records that the file contains `file_graph`, and keeps the current graph.
    pub(crate) fn set_saved_graph(&mut self, file_graph: Graph) {
        self.saved_graph = Arc::new(file_graph);
        self.is_modified = self.graph != self.saved_graph;
    }
}

/// Returns the stem of the file name of `graph`, or `untitled` if it has no file.
pub fn get_display_name(graph: &Graph) -> String {
    match graph.origin.path.file_stem() {
        Some(stem) => stem.to_string_lossy().into_owned(),
        None => "untitled".to_owned(),
    }
}
