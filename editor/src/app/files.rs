//! Opening, saving, backing up and closing documents.

use std::path::{Path, PathBuf};

use effuse::Graph;
use egui::ViewportCommand;

use super::dialog::{Destination, Dialog};
use super::workspace::{Workspace, create_default_panel_tree};
use super::{Editor, Page};
use crate::model::document::Document;
use crate::model::session::Session;
use crate::platform::file_dialog::FileDialogMode;
use crate::view::commands::WindowCommand;
use crate::view::dialogs::{ExportForm, PathField};
use crate::view::gallery::Gallery;

impl Editor {
    pub(super) fn run_command(&mut self, ctx: &egui::Context, command: WindowCommand) {
        match command {
            WindowCommand::Quit | WindowCommand::Export if self.export_job.is_some() => {
                self.dialog = Some(Dialog::StopExport { blocked_command: command });
            }
            WindowCommand::New => self.request_navigation(ctx, Destination::NewGraph),
            WindowCommand::ShowGallery => self.request_navigation(ctx, Destination::Gallery),
            WindowCommand::Quit => self.request_navigation(ctx, Destination::Exit),
            WindowCommand::Open => {
                let pattern = self.get_default_path().with_file_name("*.json");
                self.dialog = Some(Dialog::Open(PathField::new(&pattern, FileDialogMode::Open)));
            }
            WindowCommand::Save => self.request_save(ctx, None),
            WindowCommand::SaveAs => self.open_save_as_dialog(None),
            WindowCommand::Export => self.open_export_dialog(),
            WindowCommand::ResetPanels => self.panel_tree = create_default_panel_tree(),
        }
        // The command runs after the page has been drawn, so its effect is visible only in the next frame.
        ctx.request_repaint();
    }

    /// Navigates to `destination`, or first asks what to do with unsaved changes.
    pub(super) fn request_navigation(&mut self, ctx: &egui::Context, destination: Destination) {
        self.commit_edits();
        if self.get_document().is_some_and(Document::is_modified) {
            self.dialog = Some(Dialog::UnsavedChanges(destination));
        } else {
            self.navigate_to(ctx, destination);
        }
    }

    /// Replaces the page, and discards any unsaved changes. If a file cannot be opened, shows the error instead.
    pub(super) fn navigate_to(&mut self, ctx: &egui::Context, destination: Destination) {
        match destination {
            Destination::NewGraph => self.open_document(Document::new(Graph::default())),
            Destination::Gallery => self.open_gallery(),
            Destination::Exit => {
                self.is_exiting = true;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
            Destination::File(path) => match load_graph(&path) {
                Ok(graph) => self.open_document(Document::new(graph)),
                Err(error) => {
                    if self.page.is_none() {
                        self.open_gallery();
                    }
                    self.dialog = Some(Dialog::Error(error.to_string()));
                    return;
                }
            },
        }
        self.storage.remove_backup();
    }

    fn open_gallery(&mut self) {
        self.page = Some(Page::Gallery(Gallery::new(&self.render_context, self.catalog.get_catalog())));
    }

    pub(super) fn open_document(&mut self, document: Document) {
        if let Some(path) = document.get_path() {
            self.storage.add_recent_file(path);
        }
        let workspace = Workspace::new(&self.render_context, document, self.catalog.get_listing().clone());
        self.page = Some(Page::Workspace(Box::new(workspace)));
        self.backup_revision = None;
    }

    /// Returns the document's path, or else a relative path that is derived from its name.
    fn get_default_path(&self) -> PathBuf {
        match self.get_document() {
            Some(document) => {
                document.get_path().map_or_else(|| format!("{}.json", document.get_name()).into(), PathBuf::from)
            }
            None => "untitled.json".into(),
        }
    }

    fn open_save_as_dialog(&mut self, destination: Option<Destination>) {
        if self.get_document().is_some() {
            let path_field = PathField::new(&self.get_default_path(), FileDialogMode::Save);
            self.dialog = Some(Dialog::SaveAs { path_field, destination });
        }
    }

    fn open_export_dialog(&mut self) {
        let Some(workspace) = self.get_workspace() else { return };
        let rendering = workspace.get_rendering();
        let size = rendering.preview.get_frame_size(workspace.get_session());
        self.dialog = Some(Dialog::Export(ExportForm::new(&self.get_default_path(), size, rendering.timeline.time)));
    }

    /// Saves the document to its file, or asks for a path if it has none. Then navigates to `destination`.
    pub(super) fn request_save(&mut self, ctx: &egui::Context, destination: Option<Destination>) {
        let Some(path) = self.get_document().and_then(Document::get_path).map(PathBuf::from) else {
            self.open_save_as_dialog(destination);
            return;
        };
        if let Err(error) = self.save_document(ctx, &path, destination) {
            self.dialog = Some(Dialog::Error(format!("The graph could not be saved. The file is unchanged.\n{error}")));
        }
    }

    /// Saves the document to `path`, and on success navigates to `destination`.
    pub(super) fn save_document(
        &mut self,
        ctx: &egui::Context,
        path: &Path,
        destination: Option<Destination>,
    ) -> effuse::Result<()> {
        let Some(workspace) = self.get_workspace_mut() else { return Ok(()) };
        workspace.update_session(|session| session.save_document(path))?;
        workspace.set_notice(format!("Saved {}", path.display()));
        self.storage.add_recent_file(path);
        if let Some(destination) = destination {
            self.navigate_to(ctx, destination);
        }
        Ok(())
    }

    /// Makes the document's pending edits one undo step.
    pub(super) fn commit_edits(&mut self) {
        if let Some(workspace) = self.get_workspace_mut() {
            workspace.update_session(Session::commit_edits);
        }
    }

    /// Writes the backup if the document has changed, or removes it if there are no unsaved changes.
    pub(super) fn update_backup(&mut self) {
        let Some(document) = self.get_document() else { return };
        let revision = Some(document.get_revision());
        // On exit, the user has either saved or discarded the changes.
        if self.is_exiting || revision == self.backup_revision {
            return;
        }
        if document.is_modified() {
            self.storage.write_backup(document.get_graph().clone());
        } else {
            self.storage.remove_backup();
        }
        self.backup_revision = revision;
    }

    /// Adds a node for each dropped file. A graph that is dropped on an empty canvas or on the gallery is opened.
    pub(super) fn handle_dropped_files(&mut self, ctx: &egui::Context) {
        let paths: Vec<PathBuf> =
            ctx.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        let mut has_added_node = false;
        for path in paths {
            let is_graph = path.extension().is_some_and(|extension| extension == "json");
            let is_empty =
                !has_added_node && self.get_document().is_none_or(|document| document.get_graph().nodes.is_empty());
            if is_graph && is_empty {
                self.request_navigation(ctx, Destination::File(path));
                continue;
            }
            if self.get_document().is_none() {
                self.navigate_to(ctx, Destination::NewGraph);
            }
            if let Some(workspace) = self.get_workspace_mut() {
                workspace.queue_dropped_file(ctx, path);
                has_added_node = true;
            }
        }
    }
}

/// Loads the file at `path`, or else the shipped graph of that name.
fn load_graph(path: &Path) -> effuse::Result<Graph> {
    // With an absolute path, a backup refers to the same file when it is recovered in another working directory.
    match std::path::absolute(path) {
        Ok(absolute_path) if absolute_path.exists() => effuse::open(&absolute_path),
        _ => effuse::open(path),
    }
}
