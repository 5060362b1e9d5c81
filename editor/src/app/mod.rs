//! The application: a window that shows either the gallery or a workspace, with its menus and dialogs.
//!
//! - `frame` is the sequence of one frame, and `menu_bar` draws the top of the window.
//! - `files` opens, saves and closes documents, and `dialog` asks the questions that keep work from being lost.
//! - `workspace` is an open document with its panels. Its `controller` applies their actions.
//! - `catalog` reloads the node catalog.

mod catalog;
mod controller;
mod dialog;
mod files;
mod frame;
mod menu_bar;
mod preview_access;
mod tidy;
mod workspace;

use std::path::Path;

use effuse::{Catalog, Graph};

use self::catalog::WatchedCatalog;
use self::dialog::{Destination, Dialog};
pub use self::tidy::tidy_file;
use self::workspace::{PanelTree, Workspace, create_default_panel_tree};
use crate::model::document::Document;
use crate::platform::storage::Storage;
use crate::render::{ExportJob, RenderContext};
use crate::view::gallery::Gallery;
use crate::view::theme;

/// The editor application.
#[derive(Debug)]
pub struct Editor {
    /// `None` only during construction and destruction.
    page: Option<Page>,
    /// The docking layout, which outlives a workspace.
    panel_tree: PanelTree,
    dialog: Option<Dialog>,
    export_job: Option<ExportJob>,
    render_context: RenderContext,
    catalog: WatchedCatalog,
    storage: Storage,
    /// The revision of the document at which the backup was last updated.
    backup_revision: Option<u64>,
    window_title: String,
    /// Whether the user has confirmed that the window may close.
    is_exiting: bool,
}

#[derive(Debug)]
enum Page {
    Gallery(Gallery),
    Workspace(Box<Workspace>),
}

impl Editor {
    /// Creates an editor that opens `graph_path`, or the gallery if it is `None`.
    ///
    /// `catalog` is reloaded when its directories change. `state_directory` stores the list of recent files and the
    /// backups of unsaved changes.
    pub fn new(
        render_context: RenderContext,
        catalog: Catalog,
        state_directory: &Path,
        graph_path: Option<&Path>,
    ) -> Self {
        let ctx = &render_context.get_egui_context().clone();
        theme::apply_theme(ctx);
        let mut editor = Self {
            page: None,
            panel_tree: create_default_panel_tree(),
            dialog: None,
            export_job: None,
            render_context,
            catalog: WatchedCatalog::new(ctx, catalog),
            storage: Storage::open(state_directory),
            backup_revision: None,
            window_title: String::new(),
            is_exiting: false,
        };
        editor.navigate_to(ctx, graph_path.map_or(Destination::Gallery, |path| Destination::File(path.to_owned())));
        editor
    }

    /// Returns the open document, or `None` in the gallery.
    pub fn get_document(&self) -> Option<&Document> {
        Some(self.get_workspace()?.get_session().get_document())
    }

    /// Applies `edit` to the open document's graph, and returns its result, or `None` in the gallery.
    ///
    /// The change becomes an undo step at the end of the next frame.
    pub fn edit_graph<T>(&mut self, edit: impl FnOnce(&mut Graph) -> T) -> Option<T> {
        Some(self.get_workspace_mut()?.update_session(|session| session.edit_root_graph(edit)))
    }

    fn get_workspace(&self) -> Option<&Workspace> {
        match &self.page {
            Some(Page::Workspace(workspace)) => Some(workspace),
            _ => None,
        }
    }

    fn get_workspace_mut(&mut self) -> Option<&mut Workspace> {
        match &mut self.page {
            Some(Page::Workspace(workspace)) => Some(workspace),
            _ => None,
        }
    }
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        // Dropping the page tells its render threads to exit.
        self.page = None;
        self.render_context.shut_down();
    }
}
