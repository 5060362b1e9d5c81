//! A field for a file path, which can be typed or chosen in the system's file dialog.

use std::ops::Range;
use std::path::{Path, PathBuf};

use effuse::library::Library;
use egui::Ui;

use crate::platform::file_dialog::{FileDialogMode, poll_file_dialog};
use crate::view::theme;
use crate::view::widgets::select_text;

/// The state of a path field.
#[derive(Debug)]
pub struct PathField {
    text: String,
    mode: FileDialogMode,
    /// Shown below the field until the text is edited.
    message: Option<Message>,
    has_been_shown: bool,
}

#[derive(Debug, PartialEq)]
enum Message {
    OverwriteWarning,
    Error(String),
}

impl PathField {
    /// Creates a field that holds `initial_path`, made absolute.
    pub fn new(initial_path: &Path, mode: FileDialogMode) -> Self {
        let text = std::path::absolute(initial_path).unwrap_or_default().display().to_string();
        Self { text, mode, message: None, has_been_shown: false }
    }

    /// Returns the path, with `~/` expanded. An absolute path that is typed after a directory replaces the directory.
    pub fn get_path(&self) -> PathBuf {
        let mut text = self.text.trim();
        let restart_offset = text.rfind("/~/").or(text.rfind("//").filter(|&offset| offset > 0));
        if let Some(offset) = restart_offset {
            text = &text[offset + 1..];
        }
        match (text.strip_prefix("~/"), dirs::home_dir()) {
            (Some(relative_path), Some(home_directory)) => home_directory.join(relative_path),
            _ => text.into(),
        }
    }

    /// Appends `.json`, unless the path has the extension of a graph or node file.
    pub fn add_graph_extension(&mut self) {
        if !Library::is_path(self.text.trim()) {
            self.text += ".json";
        }
    }

    pub fn set_error(&mut self, error: &effuse::Error) {
        self.message = Some(Message::Error(error.to_string()));
    }

    /// Returns whether the path may be written. For an existing file, the first call shows a warning and returns false.
    pub fn confirm_overwrite(&mut self) -> bool {
        let is_confirmed = !self.get_path().exists() || self.message == Some(Message::OverwriteWarning);
        self.message = if is_confirmed { None } else { Some(Message::OverwriteWarning) };
        is_confirmed
    }

    pub fn show(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let width = ui.available_width() - 84.0;
            let field = ui.add(egui::TextEdit::singleline(&mut self.text).id("path".into()).desired_width(width));
            if !self.has_been_shown {
                // Typing replaces the file's stem, and keeps its directory and its extension.
                field.request_focus();
                select_text(ui.ctx(), field.id, &self.text, find_stem_range(&self.text));
            }
            self.has_been_shown = !ui.is_sizing_pass();
            if field.changed() {
                self.message = None;
            }
            if let Some(path) = poll_file_dialog(&ui.button("Browse…"), field.id, self.mode) {
                self.text = path.display().to_string();
            }
        });
        let text = match &self.message {
            Some(Message::OverwriteWarning) => "That file exists. Confirm again to replace it.",
            Some(Message::Error(text)) => text,
            None => return,
        };
        ui.colored_label(theme::ERROR, text);
    }
}

/// Returns the byte range of the file name in `path`, without its extension.
fn find_stem_range(path: &str) -> Range<usize> {
    let start = path.rfind(std::path::is_separator).map_or(0, |separator_offset| separator_offset + 1);
    let end = path[start..].rfind('.').map_or(path.len(), |dot_offset| start + dot_offset);
    start..end
}
