//! One row in a list of node types.

use effuse::library::Definition;
use egui::{Atom, AtomExt, Response, RichText, Sense, Ui, WidgetInfo, WidgetType, vec2};

use crate::view::theme;

/// The drag-and-drop payload of an entry.
#[derive(Debug)]
pub struct DraggedNodeType {
    pub kind: String,
}

/// Shows the name of `definition` with its category's color. The response senses clicks and drags.
pub fn show_node_entry(ui: &mut Ui, definition: &Definition, is_highlighted: bool) -> Response {
    let bullet_color = theme::get_category_color(&definition.category).lerp_to_gamma(theme::TEXT, 0.3);
    let bullet = RichText::new("⏺").size(9.0).color(bullet_color);
    let name = definition.name.as_str().atom_shrink(true);
    let button = egui::Button::selectable(is_highlighted, (bullet, name, Atom::grow()))
        .truncate()
        .min_size(vec2(ui.available_width(), 20.0))
        .sense(Sense::click_and_drag());
    let response = ui.add(button);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Add {}", definition.name)));
    response
}
