//! The undo history, saving, and reacting to files that change on disk.

use std::path::Path;
use std::sync::Arc;

use effuse::Result;
use effuse::library::Library;

use super::Session;
use crate::model::definitions::CatalogListing;

impl Session {
    /// Makes the edits since the previous commit one undo step.
    pub fn commit_edits(&mut self) {
        self.document.commit_edits();
    }

    pub fn undo_step(&mut self) {
        self.document.undo_step(self.catalog_listing.get_catalog());
    }

    pub fn redo_step(&mut self) {
        self.document.redo_step(self.catalog_listing.get_catalog());
    }

    /// Saves the document to `path`. This resolves any conflict with the file on disk.
    pub fn save_document(&mut self, path: &Path) -> Result<()> {
        let is_new_path = self.document.get_path() != Some(path);
        self.document.save_to_file(path, self.catalog_listing.get_catalog())?;
        self.conflicting_graph = None;
        if is_new_path {
            self.invalidate_files();
        }
        Ok(())
    }

    /// Loads the document's file if another program has changed it. With unsaved changes, records a conflict instead.
    pub fn reload_document(&mut self) -> Result<()> {
        let Some(file_graph) = self.document.read_external_change()? else { return Ok(()) };
        if self.document.is_modified() {
            self.conflicting_graph = Some(file_graph);
        } else {
            self.document.accept_external_change(file_graph);
        }
        Ok(())
    }

    pub fn has_file_conflict(&self) -> bool {
        self.conflicting_graph.is_some()
    }

    pub fn load_conflicting_file(&mut self) {
        if let Some(file_graph) = self.conflicting_graph.take() {
            self.document.accept_external_change(file_graph);
        }
    }

    pub fn keep_unsaved_changes(&mut self) {
        if let Some(file_graph) = self.conflicting_graph.take() {
            self.document.set_saved_graph(file_graph);
        }
    }

    /// Returns a counter that is incremented when the catalog or a file that the graph reads has changed.
    pub fn get_file_epoch(&self) -> u64 {
        self.file_epoch
    }

    /// Discards what has been loaded from the files that the graph reads, so that they are read again.
    pub fn invalidate_files(&mut self) {
        self.library = Library::new(self.get_catalog());
        self.file_epoch += 1;
        self.view_revision += 1;
    }

    pub fn set_catalog_listing(&mut self, catalog_listing: Arc<CatalogListing>) {
        self.catalog_listing = catalog_listing;
        self.invalidate_files();
    }
}
