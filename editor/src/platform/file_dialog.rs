//! The system's file dialog, run without blocking the UI thread.

use std::path::PathBuf;

use super::threads::BackgroundTask;

/// Whether a file dialog selects a file to read or to write.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileDialogMode {
    Open,
    Save,
}

/// Its result is `None` if the user canceled the dialog.
type FileDialogTask = BackgroundTask<Option<PathBuf>>;

/// Opens the file dialog when `button` is clicked, and returns the selected path in a later frame.
///
/// `id` identifies the dialog between frames.
pub fn poll_file_dialog(button: &egui::Response, id: egui::Id, mode: FileDialogMode) -> Option<PathBuf> {
    let ctx = &button.ctx;
    let task_id = id.with("file dialog");
    if button.clicked() {
        let task = FileDialogTask::spawn(ctx, "file dialog", move || match mode {
            FileDialogMode::Open => rfd::FileDialog::new().pick_file(),
            FileDialogMode::Save => rfd::FileDialog::new().save_file(),
        });
        ctx.data_mut(|data| data.insert_temp(task_id, task));
    }
    let task = ctx.data(|data| data.get_temp::<FileDialogTask>(task_id))?;
    let path = task.get_result()?.clone();
    ctx.data_mut(|data| data.remove::<FileDialogTask>(task_id));
    path
}
