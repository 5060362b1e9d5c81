//! The list of the graph's diagnostics. A click on one selects its node.

use effuse::Diagnostic;
use egui::{RichText, Ui};

use crate::model::action::Action;
use crate::model::session::Session;
use crate::view::theme;

/// Formats `diagnostic` with its help, and with its line number if it is in a node file.
pub fn format_diagnostic(diagnostic: &Diagnostic) -> String {
    let mut text = diagnostic.format_title();
    if let Some(location) = &diagnostic.location
        && location.file.extension().is_some_and(|extension| extension == "wgsl")
    {
        let file_name = location.file.file_name().unwrap_or_default();
        text += &format!(" ({}, line {})", file_name.display(), location.line);
    }
    if let Some(help) = &diagnostic.remedy {
        text += &format!("; {help}");
    }
    text
}

pub fn show_problems(ui: &mut Ui, session: &Session) -> Option<Action> {
    if session.get_diagnostics().is_empty() {
        ui.weak("No problems.");
    }
    let mut action = None;
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for diagnostic in session.get_diagnostics() {
            let text = RichText::new(format_diagnostic(diagnostic)).color(theme::ERROR);
            if ui.add(egui::Button::new(text).frame_when_inactive(false).wrap()).clicked() {
                action = Some(Action::JumpToNode(diagnostic.node.clone()));
            }
        }
    });
    action
}
