//! Reloading the node catalog when its directories change.

use std::path::PathBuf;
use std::sync::Arc;

use effuse::Catalog;

use crate::model::definitions::CatalogListing;
use crate::platform::file_watcher::FileWatcher;
use crate::platform::threads::BackgroundTask;

/// A catalog that follows the files in its directories.
#[derive(Debug)]
pub struct WatchedCatalog {
    listing: Arc<CatalogListing>,
    file_watcher: FileWatcher,
    /// The most recently started reload, until its result has been taken.
    reload_task: Option<BackgroundTask<Arc<CatalogListing>>>,
}

impl WatchedCatalog {
    pub fn new(ctx: &egui::Context, catalog: Catalog) -> Self {
        let mut watched = Self {
            listing: Arc::new(CatalogListing::new(catalog)),
            file_watcher: FileWatcher::new(ctx),
            reload_task: None,
        };
        watched.update_watches();
        watched
    }

    pub fn get_listing(&self) -> &Arc<CatalogListing> {
        &self.listing
    }

    pub fn get_catalog(&self) -> &Catalog {
        self.listing.get_catalog()
    }

    /// Returns the new listing in the frame in which the catalog changes. Must be called in every frame.
    pub fn poll_reload(&mut self, ctx: &egui::Context) -> Option<Arc<CatalogListing>> {
        if !self.file_watcher.poll_changes(ctx).is_empty() {
            // A new subdirectory is watched before it is read, so that no file in it is missed.
            self.update_watches();
            self.start_reload(ctx);
        }
        let listing = self.reload_task.as_ref()?.get_result()?.clone();
        self.reload_task = None;
        if listing.get_catalog() == self.get_catalog() {
            return None;
        }
        self.listing = listing.clone();
        self.update_watches();
        Some(listing)
    }

    /// Reads and parses the node files on another thread, so that a large directory does not block input.
    fn start_reload(&mut self, ctx: &egui::Context) {
        let mut catalog = self.get_catalog().clone();
        self.reload_task = Some(BackgroundTask::spawn(ctx, "catalog reload", move || {
            catalog.reload();
            let listing = CatalogListing::new(catalog);
            listing.load_entries();
            Arc::new(listing)
        }));
    }

    /// Watches the catalog's directories and their subdirectories, and its files, which may be symbolic links.
    fn update_watches(&mut self) {
        let catalog = self.listing.get_catalog();
        let mut paths: Vec<PathBuf> = catalog.list_files().map(PathBuf::from).collect();
        for directory in catalog.list_directories() {
            paths.push(directory.to_owned());
            if let Ok(entries) = directory.read_dir() {
                paths.extend(entries.flatten().map(|entry| entry.path()).filter(|path| path.is_dir()));
            }
        }
        self.file_watcher.set_paths(paths);
    }
}
