//! The editors for a parameter of the open scope.

use effuse::edit::get_param_port;
use effuse::graph::Input;
use effuse::{Param, Type};
use egui::{DragValue, Ui};

use super::row::{show_menu_item, to_optional_text};
use crate::model::action::{Action, ParameterChange};
use crate::model::session::Session;
use crate::view::theme;
use crate::view::widgets::{EditorSize, LineMode, ValueEditor, show_text_field};

/// Shows the editor for the default value of the parameter `name`, or an error label if it does not exist.
pub fn show_parameter_value(ui: &mut Ui, session: &Session, name: &str) -> Option<Action> {
    let label = format!("${name}");
    let Ok(port) = get_param_port(session.get_scope(), name) else {
        ui.colored_label(theme::ERROR, label);
        return None;
    };
    if let Some(Input::Wire(wire)) = &port.default {
        ui.horizontal(|ui| ui.weak(wire.to_string()));
        return None;
    }
    let editor =
        ValueEditor { label: &label, port: &port, size: EditorSize::Full, origin: &session.get_scope_file().origin };
    let literal = editor.show(ui, port.default.as_ref().and_then(Input::as_literal))?;
    Some(Action::EditParameter { name: name.to_owned(), change: ParameterChange::Default(Input::Literal(literal)) })
}

/// Shows the menu items that rename, describe, limit and remove the parameter `name`.
pub fn show_parameter_menu(ui: &mut Ui, name: &str, parameter: &Param) -> Vec<Action> {
    ui.set_width(220.0);
    let new_name = show_text_field(ui, "name", name, LineMode::Single, |field| field);

    let mut actions = Vec::new();
    let help = parameter.help.as_deref().unwrap_or_default();
    if let Some(help) = show_text_field(ui, "help", help, LineMode::Multiple, |field| field.hint_text("What it does")) {
        actions.push(Action::EditParameter {
            name: name.to_owned(),
            change: ParameterChange::Help(to_optional_text(help)),
        });
    }
    if parameter.ty.is_some_and(Type::is_numeric)
        && let Some(change) = ui.horizontal(|ui| show_range(ui, parameter)).inner
    {
        actions.push(Action::EditParameter { name: name.to_owned(), change });
    }
    if show_menu_item(ui, "Remove parameter", true) {
        actions.push(Action::RemoveParameter { name: name.to_owned() });
    }
    // The rename is last, because the other actions use the old name.
    if let Some(new_name) = new_name {
        actions.push(Action::RenameParameter { old_name: name.to_owned(), new_name });
    }
    actions
}

fn show_range(ui: &mut Ui, parameter: &Param) -> Option<ParameterChange> {
    let mut min = parameter.min.unwrap_or(0.0);
    let mut max = parameter.max.unwrap_or(1.0);
    ui.weak("Range");
    let min_field = ui.add(DragValue::new(&mut min).speed(0.01));
    let max_field = ui.add(DragValue::new(&mut max).speed(0.01));
    if min_field.changed() || max_field.changed() {
        Some(ParameterChange::Range { min: min.min(max), max })
    } else {
        None
    }
}
