//! The properties of the open scope: its help, its parameters and its color space.

use effuse::graph::ColorSpace;
use egui::{RichText, Ui};

use super::parameter::{show_parameter_menu, show_parameter_value};
use super::row::{show_editor_cell, show_row, show_row_menu, to_optional_text};
use crate::model::action::Action;
use crate::model::session::Session;
use crate::view::theme;
use crate::view::widgets::{LineMode, show_text_field};

pub fn show_graph_properties(ui: &mut Ui, session: &Session) -> Vec<Action> {
    let scope = session.get_scope();
    let mut actions = Vec::new();
    ui.heading(session.get_scope_path().last().cloned().unwrap_or_else(|| session.get_document().get_name()));
    let new_help =
        show_text_field(ui, "help", scope.help.as_deref().unwrap_or_default(), LineMode::Multiple, |field| {
            field.hint_text("What this graph is").text_color(theme::WEAK_TEXT).background_color(theme::PANEL)
        });
    if let Some(help) = new_help {
        actions.push(Action::SetHelp(to_optional_text(help)));
    }

    ui.separator();
    if scope.params.is_empty() {
        ui.weak("No parameters. To create one, select a node and use the ⏷ beside an input.");
    }
    for (name, parameter) in &scope.params {
        let label = RichText::new(name).color(theme::PARAMETER);
        show_row(ui, label, parameter.help.as_deref().unwrap_or_default(), |ui| {
            actions.extend(show_editor_cell(ui, |ui| show_parameter_value(ui, session, name)));
            show_row_menu(ui, name, |ui| actions.extend(show_parameter_menu(ui, name, parameter)));
        });
    }

    if session.get_scope_path().is_empty() {
        ui.separator();
        show_row(ui, "linear light".into(), "Decodes images and colors from sRGB, and encodes the result.", |ui| {
            actions.extend(show_editor_cell(ui, |ui| show_color_space(ui, scope.color_space)));
        });
    }
    actions
}

fn show_color_space(ui: &mut Ui, color_space: ColorSpace) -> Option<Action> {
    let mut is_linear = color_space == ColorSpace::Linear;
    if !ui.checkbox(&mut is_linear, "").changed() {
        return None;
    }
    Some(Action::SetColorSpace(if is_linear { ColorSpace::Linear } else { ColorSpace::Stored }))
}
