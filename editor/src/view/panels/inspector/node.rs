//! The properties of one node: its name, its diagnostics, its inputs and its note.

use std::sync::Arc;

use effuse::graph::Input;
use effuse::library::{Definition, Port};
use effuse::{Node, Type};
use egui::{RichText, TextStyle, Ui};
use serde_json::json;

use super::parameter::show_parameter_value;
use super::row::{show_editor_cell, show_menu_item, show_row, show_row_menu, to_optional_text};
use crate::model::action::Action;
use crate::model::session::Session;
use crate::model::socket::{InputPath, is_connection, list_ports};
use crate::view::panels::problems::format_diagnostic;
use crate::view::theme;
use crate::view::widgets::{EditorSize, LineMode, show_input_editor, show_text_field};

pub fn show_node_properties(ui: &mut Ui, session: &Session, name: &str, node: &Node) -> Vec<Action> {
    let new_name = show_text_field(ui, "name", name, LineMode::Single, |field| {
        field.font(TextStyle::Heading).background_color(theme::PANEL)
    });
    let definition = session.get_definition(&node.kind).map(Arc::as_ref);
    ui.weak(describe_node_type(name, node, definition));
    if definition.is_some_and(|definition| definition.as_subgraph().is_some()) {
        ui.weak("Double-click the node to enter it.");
    }
    for diagnostic in session.list_node_diagnostics(name) {
        ui.colored_label(theme::ERROR, format_diagnostic(diagnostic));
    }
    ui.separator();

    let mut actions = Vec::new();
    let ports = list_ports(node, definition);
    for port in &ports {
        let input = node.inputs.get(&port.name);
        show_row(ui, create_port_label(port, input), &port.help, |ui| {
            actions.extend(show_editor_cell(ui, |ui| show_input(ui, session, name, port, input)));
            show_row_menu(ui, &port.name, |ui| actions.extend(show_input_menu(ui, name, port, input)));
        });
    }
    if !ports.is_empty() {
        ui.separator();
    }

    let note = node.note.as_deref().unwrap_or_default();
    if let Some(note) =
        show_text_field(ui, "note", note, LineMode::Multiple, |field| field.hint_text("A note for readers"))
    {
        actions.push(Action::SetNote { node: name.to_owned(), note: to_optional_text(note) });
    }
    // The rename is last, because the other actions use the old name.
    if let Some(new_name) = new_name {
        actions.push(Action::RenameNode { old_name: name.to_owned(), new_name });
    }
    actions
}

fn describe_node_type(name: &str, node: &Node, definition: Option<&Definition>) -> String {
    match definition {
        None => format!("The type {} could not be loaded. The node is preserved unchanged.", node.kind),
        Some(definition) if definition.help.is_empty() => node.kind.clone(),
        Some(definition) if node.kind == name => definition.help.clone(),
        Some(definition) => format!("{}: {}", node.kind, definition.help),
    }
}

fn create_port_label(port: &Port, input: Option<&Input>) -> RichText {
    let label = RichText::new(&port.name);
    match input {
        Some(Input::Param(_)) => label.color(theme::PARAMETER),
        Some(_) => label,
        None => label.weak(),
    }
}

/// `input` is the value that `node` assigns to `port`, or `None` for the port's default.
fn show_input(ui: &mut Ui, session: &Session, node: &str, port: &Port, input: Option<&Input>) -> Option<Action> {
    match input.or(port.default.as_ref()) {
        Some(Input::Param(name)) => show_parameter_value(ui, session, name),
        // A default wire names a node type, such as `uv`.
        Some(Input::Wire(wire)) if input.is_none() => {
            ui.horizontal(|ui| ui.weak(&wire.node));
            None
        }
        // A wire is editable as text, so that a swizzle can be appended.
        Some(Input::Wire(wire)) => {
            let text = show_text_field(ui, "wire", &wire.to_string(), LineMode::Single, |field| {
                field.text_color(theme::WEAK_TEXT)
            })?;
            Some(Action::SetInput { target: InputPath::new(node, &port.name), input: Some(text.into()) })
        }
        Some(Input::Literal(_)) | None => show_input_editor(ui, session, node, port, EditorSize::Full),
    }
}

fn show_input_menu(ui: &mut Ui, node: &str, port: &Port, input: Option<&Input>) -> Option<Action> {
    let set_input = |input| Some(Action::SetInput { target: InputPath::new(node, &port.name), input });
    let is_code = port.ty == Type::Code;
    let mut action = None;

    let reset_text = if input.is_some_and(is_connection) { "Disconnect" } else { "Reset to default" };
    if show_menu_item(ui, reset_text, input.is_some() && !is_code) {
        action = set_input(None);
    }
    if show_menu_item(ui, "Promote to parameter", !is_code && !matches!(input, Some(Input::Param(_)))) {
        action = Some(Action::PromoteInput { node: node.to_owned(), port: Box::new(port.clone()) });
    }
    if port.ty == Type::Any {
        ui.separator();
        let conversions = [
            ("Make it a number", json!(0)),
            ("Make it two numbers", json!([0, 0])),
            ("Make it three numbers", json!([0, 0, 0])),
            ("Make it a color", json!("#ffffff")),
        ];
        for (text, literal) in conversions {
            if show_menu_item(ui, text, true) {
                action = set_input(Some(literal.into()));
            }
        }
    }
    action
}
