//! The workspace's part of the menu bar: a file conflict, or else the latest notice.

use std::time::Duration;

use egui::{RichText, Ui};

use super::Workspace;
use crate::model::action::Action;
use crate::view::theme;

const NOTICE_SECONDS: f64 = 6.0;

/// A message that disappears after [`NOTICE_SECONDS`].
#[derive(Debug)]
pub struct Notice {
    text: String,
    /// In egui's clock. `None` until the notice is first shown.
    expiry_time: Option<f64>,
}

impl Notice {
    fn show(&mut self, ui: &mut Ui) {
        let now = ui.input(|input| input.time);
        let remaining_seconds = *self.expiry_time.get_or_insert(now + NOTICE_SECONDS) - now;
        if remaining_seconds >= 0.0 {
            ui.add(egui::Label::new(RichText::new(&self.text).color(theme::ACCENT)).truncate());
            ui.ctx().request_repaint_after(Duration::from_secs_f64(remaining_seconds));
        }
    }
}

impl Workspace {
    pub fn set_notice(&mut self, text: String) {
        self.notice = Some(Notice { text, expiry_time: None });
    }

    pub fn show_status(&mut self, ui: &mut Ui) {
        if self.get_session().has_file_conflict() {
            self.pending_actions.extend(show_file_conflict(ui));
        } else if let Some(notice) = &mut self.notice {
            notice.show(ui);
        }
    }
}

fn show_file_conflict(ui: &mut Ui) -> Option<Action> {
    ui.colored_label(theme::ERROR, "The file has changed on disk, and this graph has unsaved changes.");
    let load_button = ui.add(egui::Button::new("Load the file").fill(theme::BORDER));
    let keep_button = ui.add(egui::Button::new("Keep my changes").fill(theme::BORDER));
    if load_button.clicked() {
        Some(Action::LoadConflictingFile)
    } else if keep_button.clicked() {
        Some(Action::KeepUnsavedChanges)
    } else {
        None
    }
}
