//! The layout of one property in the inspector: a label, an editor and an optional menu.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Align, Layout, PopupCloseBehavior, RichText, Ui, WidgetInfo, WidgetType, vec2};

const LABEL_WIDTH: f32 = 104.0;
const MENU_BUTTON_WIDTH: f32 = 36.0;
const MIN_EDITOR_WIDTH: f32 = 40.0;

/// Shows `label` with the tooltip `help`, then calls `add_contents`, which adds an editor cell and optionally a menu.
pub fn show_row(ui: &mut Ui, label: RichText, help: &str, add_contents: impl FnOnce(&mut Ui)) {
    ui.push_id(label.text().to_owned(), |ui| {
        ui.horizontal_top(|ui| {
            show_cell(ui, LABEL_WIDTH, |ui| {
                let response = ui.horizontal(|ui| ui.add(egui::Label::new(label).truncate())).inner;
                if !help.is_empty() {
                    response.on_hover_text(help);
                }
            });
            add_contents(ui);
        });
    });
}

/// Calls `show_editor` in the space between a row's label and its menu button.
pub fn show_editor_cell<T>(ui: &mut Ui, show_editor: impl FnOnce(&mut Ui) -> T) -> T {
    show_cell(ui, (ui.available_width() - MENU_BUTTON_WIDTH).max(MIN_EDITOR_WIDTH), show_editor)
}

fn show_cell<T>(ui: &mut Ui, width: f32, add_contents: impl FnOnce(&mut Ui) -> T) -> T {
    let response = ui.allocate_ui_with_layout(vec2(width, 18.0), Layout::left_to_right(Align::Min), |ui| {
        ui.set_width(width);
        add_contents(ui)
    });
    response.inner
}

/// Shows the menu button of the property `name`, and calls `add_items` while the menu is open.
pub fn show_row_menu(ui: &mut Ui, name: &str, add_items: impl FnOnce(&mut Ui)) {
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let button = MenuButton::from_button(egui::Button::new("⏷").frame_when_inactive(false)).config(config);
    let (response, _) = button.ui(ui, add_items);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Options of {name}")));
}

/// Shows a menu item that closes its menu. Returns whether it has been clicked.
pub fn show_menu_item(ui: &mut Ui, text: &str, is_enabled: bool) -> bool {
    let is_clicked = ui.add_enabled(is_enabled, egui::Button::new(text)).clicked();
    if is_clicked {
        ui.close();
    }
    is_clicked
}

/// Converts the text of an optional property, which an empty field removes.
pub fn to_optional_text(text: String) -> Option<String> {
    if text.is_empty() { None } else { Some(text) }
}
