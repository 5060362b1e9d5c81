//! Selecting the editor that suits a port's type.

use effuse::graph::Input;
use effuse::library::Port;
use effuse::{Origin, Type};
use egui::{FontId, Ui};
use serde_json::Value;

use super::color::show_color_editor;
use super::curve::show_curve_editor;
use super::gradient::show_gradient_editor;
use super::number::{FIELD_HEIGHT, show_number_field, to_json_number};
use super::popup::EditorSize;
use super::text::{LineMode, show_text_field};
use crate::model::action::Action;
use crate::model::session::Session;
use crate::model::socket::{InputPath, find_input};
use crate::platform::file_dialog::{FileDialogMode, poll_file_dialog};

const COMPONENT_NAMES: [&str; 4] = ["x", "y", "z", "w"];
const COMPONENT_SPACING: f32 = 2.0;

/// Shows the editor for the unconnected input `port` of `node`, and returns the action that stores a new value.
pub fn show_input_editor(ui: &mut Ui, session: &Session, node: &str, port: &Port, size: EditorSize) -> Option<Action> {
    let input = find_input(session.get_scope(), node, &port.name).or(port.default.as_ref());
    let editor =
        ValueEditor { label: &format!("{node}.{}", port.name), port, size, origin: &session.get_scope_file().origin };
    let literal = Input::Literal(editor.show(ui, input.and_then(Input::as_literal))?);
    let target = InputPath::new(node, &port.name);
    Some(match port.ty {
        Type::Code => Action::SetCode { target, code: literal },
        _ => Action::SetInput { target, input: Some(literal) },
    })
}

/// The editor for a literal of any type.
#[derive(Clone, Copy, Debug)]
pub struct ValueEditor<'a> {
    /// Identifies the widget, and names it for assistive technology.
    pub label: &'a str,
    pub port: &'a Port,
    pub size: EditorSize,
    /// What file paths are relative to.
    pub origin: &'a Origin,
}

impl ValueEditor<'_> {
    /// Returns the new literal if the user has changed `current`, which is `None` for an input without a value.
    pub fn show(&self, ui: &mut Ui, current: Option<&Value>) -> Option<Value> {
        let current_text = current.and_then(Value::as_str).unwrap_or_default();
        match self.port.ty {
            Type::Choice => self.show_choice(ui, current_text).map(Value::from),
            Type::Code => self.show_code(ui, current_text).map(Value::from),
            Type::Image | Type::Model => self.show_file_path(ui, current_text).map(Value::from),
            Type::Gradient => show_gradient_editor(ui, self.label, current?, self.size),
            Type::Curve => show_curve_editor(ui, self.label, current?, self.size),
            Type::Mesh => None,
            _ => self.show_numeric(ui, current),
        }
    }

    fn show_choice(&self, ui: &mut Ui, current: &str) -> Option<String> {
        let mut selected = current;
        let combo_box = egui::ComboBox::from_id_salt(self.label).selected_text(current);
        combo_box.width(ui.available_width()).truncate().show_ui(ui, |ui| {
            for choice in &self.port.choices {
                ui.selectable_value(&mut selected, choice, choice);
            }
        });
        if selected == current { None } else { Some(selected.to_owned()) }
    }

    fn show_code(&self, ui: &mut Ui, current: &str) -> Option<String> {
        let (line_mode, font_size) = match self.size {
            EditorSize::Compact => (LineMode::Single, 10.5),
            EditorSize::Full => (LineMode::Multiple, 12.0),
        };
        show_text_field(ui, self.label, current, line_mode, |field| field.font(FontId::monospace(font_size)))
    }

    fn show_file_path(&self, ui: &mut Ui, current: &str) -> Option<String> {
        let button = match self.size {
            EditorSize::Compact => {
                let file_name = current.rsplit('/').next().filter(|name| !name.is_empty());
                let button = egui::Button::new(file_name.unwrap_or("Choose…")).truncate();
                ui.add_sized([ui.available_width(), FIELD_HEIGHT], button)
            }
            EditorSize::Full => ui.button("…").on_hover_text("Choose a file"),
        };
        let chosen_path = poll_file_dialog(&button, ui.id().with(self.label), FileDialogMode::Open);
        let typed_path = match self.size {
            EditorSize::Compact => None,
            EditorSize::Full => {
                show_text_field(ui, self.label, current, LineMode::Single, |field| field.hint_text("a path"))
            }
        };
        chosen_path.map(|path| self.origin.format_path(&path)).or(typed_path)
    }

    fn show_numeric(&self, ui: &mut Ui, current: Option<&Value>) -> Option<Value> {
        let Some(current) = current else {
            // An optional input that has not been set.
            let button = ui.add_sized([ui.available_width(), FIELD_HEIGHT], egui::Button::new("auto"));
            return if button.clicked() { Some(0.into()) } else { None };
        };
        let Some((literal_type, components)) = Type::parse_numbers(current) else {
            // A malformed literal is shown as JSON, so that it can be corrected.
            let text = show_text_field(ui, self.label, &current.to_string(), LineMode::Single, |field| field)?;
            return Some(serde_json::from_str(&text).unwrap_or(text.into()));
        };
        let types = [self.port.ty, literal_type];
        if types.contains(&Type::Bool) {
            let mut is_checked = components[0] != 0.0;
            if ui.checkbox(&mut is_checked, "").changed() { Some(is_checked.into()) } else { None }
        } else if types.contains(&Type::Color) {
            show_color_editor(ui, &components)
        } else {
            self.show_components(ui, components)
        }
    }

    /// Shows a number field for each component. A scalar literal at a vector port is broadcast.
    fn show_components(&self, ui: &mut Ui, mut components: Vec<f64>) -> Option<Value> {
        let count = components.len().max(self.port.ty.get_width().unwrap_or(1));
        components.resize(count, components[0]);
        ui.spacing_mut().item_spacing.x = COMPONENT_SPACING;
        let width = (ui.available_width() + COMPONENT_SPACING) / count as f32 - COMPONENT_SPACING;
        if let [scalar] = components[..] {
            return show_number_field(ui, self.label, self.port, scalar, width).map(to_json_number);
        }
        let mut has_changed = false;
        for (component, name) in components.iter_mut().zip(COMPONENT_NAMES) {
            if let Some(number) = show_number_field(ui, &format!("{}.{name}", self.label), self.port, *component, width)
            {
                *component = number;
                has_changed = true;
            }
        }
        if has_changed { Some(components.into_iter().map(to_json_number).collect()) } else { None }
    }
}
