//! The open dialog, and what each answer to it does.

use std::path::PathBuf;

use effuse::Options;

use super::Editor;
use crate::model::document::{Document, get_display_name};
use crate::render::ExportJob;
use crate::view::commands::WindowCommand;
use crate::view::dialogs::{
    Confirmation, ExportForm, PathField, RecoveryAnswer, UnsavedChangesAnswer, show_error_dialog, show_form_dialog,
    show_recovery_dialog, show_stop_export_dialog, show_unsaved_changes_dialog,
};

/// What replaces the current page.
#[derive(Clone, Debug)]
pub enum Destination {
    NewGraph,
    /// Holds the path of a file, or the name of a shipped graph.
    File(PathBuf),
    Gallery,
    Exit,
}

/// The state of a modal dialog.
#[derive(Debug)]
pub enum Dialog {
    Open(PathField),
    /// Navigates to `destination` after saving.
    SaveAs {
        path_field: PathField,
        destination: Option<Destination>,
    },
    Export(ExportForm),
    UnsavedChanges(Destination),
    /// Asks whether to cancel the running export, so that `blocked_command` can run.
    StopExport {
        blocked_command: WindowCommand,
    },
    Error(String),
}

/// Whether a dialog stays open after a frame.
#[derive(PartialEq)]
enum DialogState {
    Open,
    Closed,
}

impl Editor {
    pub(super) fn is_dialog_open(&self) -> bool {
        self.dialog.is_some() || self.storage.get_recoverable_graph().is_some()
    }

    /// Shows the open dialog, or else offers the next recovery file, and acts on the answer.
    pub(super) fn show_dialog(&mut self, ctx: &egui::Context) {
        let Some(mut dialog) = self.dialog.take() else {
            self.run_recovery_dialog(ctx);
            return;
        };
        let state = match &mut dialog {
            Dialog::Open(path_field) => self.run_open_dialog(ctx, path_field),
            Dialog::SaveAs { path_field, destination } => {
                self.run_save_as_dialog(ctx, path_field, destination.as_ref())
            }
            Dialog::Export(form) => self.run_export_dialog(ctx, form),
            Dialog::UnsavedChanges(destination) => self.run_unsaved_changes_dialog(ctx, destination),
            Dialog::StopExport { blocked_command } => self.run_stop_export_dialog(ctx, *blocked_command),
            Dialog::Error(message) => {
                if show_error_dialog(ctx, message) {
                    DialogState::Closed
                } else {
                    DialogState::Open
                }
            }
        };
        // The answer to a closed dialog may have opened another.
        if state == DialogState::Open {
            self.dialog = Some(dialog);
        }
    }

    fn run_open_dialog(&mut self, ctx: &egui::Context, path_field: &mut PathField) -> DialogState {
        match show_form_dialog(ctx, "Open a graph", "Open", |ui| path_field.show(ui)) {
            Some(Confirmation::Accept) => self.request_navigation(ctx, Destination::File(path_field.get_path())),
            Some(Confirmation::Cancel) => {}
            None => return DialogState::Open,
        }
        DialogState::Closed
    }

    fn run_save_as_dialog(
        &mut self,
        ctx: &egui::Context,
        path_field: &mut PathField,
        destination: Option<&Destination>,
    ) -> DialogState {
        match show_form_dialog(ctx, "Save the graph as", "Save", |ui| path_field.show(ui)) {
            Some(Confirmation::Accept) => {}
            Some(Confirmation::Cancel) => return DialogState::Closed,
            None => return DialogState::Open,
        }
        path_field.add_graph_extension();
        let path = path_field.get_path();
        let is_own_file = self.get_document().and_then(Document::get_path) == Some(&path);
        if !is_own_file && !path_field.confirm_overwrite() {
            return DialogState::Open;
        }
        let absolute_path = std::path::absolute(&path).unwrap_or(path);
        match self.save_document(ctx, &absolute_path, destination.cloned()) {
            Ok(()) => DialogState::Closed,
            Err(error) => {
                path_field.set_error(&error);
                DialogState::Open
            }
        }
    }

    fn run_export_dialog(&mut self, ctx: &egui::Context, form: &mut ExportForm) -> DialogState {
        let Some(graph) = self.get_document().map(Document::get_graph).cloned() else { return DialogState::Closed };
        let options = Options::from_catalog(self.catalog.get_catalog().clone());
        match show_form_dialog(ctx, "Export", "Export", |ui| form.show(ui)) {
            Some(Confirmation::Accept) => form.start_input_check(ctx, &graph, options.clone()),
            Some(Confirmation::Cancel) => return DialogState::Closed,
            None => {}
        }
        if !form.poll_confirmation(ctx, &graph) {
            return DialogState::Open;
        }
        let allowed_paths = form.get_external_files().to_vec();
        self.export_job = Some(ExportJob::start(
            &self.render_context,
            graph,
            options,
            form.get_export_kind(),
            form.get_path(),
            allowed_paths,
        ));
        DialogState::Closed
    }

    fn run_unsaved_changes_dialog(&mut self, ctx: &egui::Context, destination: &Destination) -> DialogState {
        let document_name = self.get_document().map(Document::get_name).unwrap_or_default();
        match show_unsaved_changes_dialog(ctx, &document_name) {
            Some(UnsavedChangesAnswer::Save) => self.request_save(ctx, Some(destination.clone())),
            Some(UnsavedChangesAnswer::Discard) => self.navigate_to(ctx, destination.clone()),
            Some(UnsavedChangesAnswer::Cancel) => {}
            None => return DialogState::Open,
        }
        DialogState::Closed
    }

    fn run_stop_export_dialog(&mut self, ctx: &egui::Context, blocked_command: WindowCommand) -> DialogState {
        match show_stop_export_dialog(ctx) {
            Some(Confirmation::Accept) => {
                // Dropping the job cancels it.
                self.export_job = None;
                self.run_command(ctx, blocked_command);
            }
            Some(Confirmation::Cancel) => {}
            None => return DialogState::Open,
        }
        DialogState::Closed
    }

    fn run_recovery_dialog(&mut self, ctx: &egui::Context) {
        let Some(graph) = self.storage.get_recoverable_graph() else { return };
        match show_recovery_dialog(ctx, &get_display_name(graph)) {
            Some(RecoveryAnswer::Recover) => {
                if let Some(graph) = self.storage.accept_recovery() {
                    self.open_document(Document::from_recovered_graph(graph));
                }
            }
            Some(RecoveryAnswer::Discard) => self.storage.discard_recovery(),
            Some(RecoveryAnswer::Postpone) => self.storage.postpone_recovery(),
            None => {}
        }
    }
}
