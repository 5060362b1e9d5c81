//! The menu bar, with the progress of an export and the workspace's notices beside the menus.

use std::time::Duration;

use egui::Ui;

use super::Editor;
use super::dialog::Dialog;
use super::workspace::Workspace;
use crate::render::RenderError;
use crate::view::commands::{Command, show_menus};
use crate::view::theme;

/// The time between repaints of an export's progress bar.
const PROGRESS_REFRESH_INTERVAL: Duration = Duration::from_millis(100);

impl Editor {
    /// Returns the command of the clicked menu item.
    pub(super) fn show_menu_bar(&mut self, ui: &mut Ui) -> Option<Command> {
        let frame = egui::Frame::NONE.fill(theme::BACKGROUND).inner_margin(5);
        let mut command = None;
        egui::Panel::top("menus").frame(frame).show_separator_line(false).show(ui, |ui| {
            egui::MenuBar::new().ui(ui, |ui| {
                command = show_menus(ui, self.get_workspace().map(Workspace::get_session));
                ui.add_space(16.0);
                self.show_export_progress(ui);
                self.poll_export_job();
                if let Some(workspace) = self.get_workspace_mut() {
                    workspace.show_status(ui);
                }
            });
        });
        command
    }

    fn show_export_progress(&self, ui: &mut Ui) {
        let Some(job) = &self.export_job else { return };
        let progress = job.get_progress();
        ui.visuals_mut().extreme_bg_color = theme::NODE;
        ui.add(
            egui::ProgressBar::new(progress).desired_width(220.0).text(format!("Exporting, {:.0}%", 100.0 * progress)),
        );
        if ui.add(egui::Button::new("Cancel export").fill(theme::BORDER)).clicked() {
            job.cancel();
        }
        ui.ctx().request_repaint_after(PROGRESS_REFRESH_INTERVAL);
    }

    /// Reports the outcome of the export once it has finished.
    fn poll_export_job(&mut self) {
        let Some(job) = &mut self.export_job else { return };
        let Some(outcome) = job.take_outcome() else { return };
        let path = job.path.clone();
        self.export_job = None;
        match outcome {
            Ok(()) => self.set_notice(format!("Exported {}", path.display())),
            Err(RenderError::Canceled) => self.set_notice("The export was canceled.".into()),
            Err(error) => self.dialog = Some(Dialog::Error(error.to_string())),
        }
    }

    pub(super) fn set_notice(&mut self, text: String) {
        if let Some(workspace) = self.get_workspace_mut() {
            workspace.set_notice(text);
        }
    }
}
