//! The two sizes of an editor, and the popup through which a compact editor opens the full one.

use egui::{Popup, PopupCloseBehavior, Response, Stroke, StrokeKind, Ui};
use serde_json::Value;

use crate::view::theme;

/// The space that an editor may use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EditorSize {
    /// One row of a node.
    Compact,
    /// Any height, as in the inspector.
    Full,
}

/// Outlines `button`, and runs `show_editor` in a popup that the button toggles.
pub fn show_editor_popup(
    ui: &Ui,
    button: &Response,
    show_editor: impl FnOnce(&mut Ui) -> Option<Value>,
) -> Option<Value> {
    ui.painter().rect_stroke(button.rect, 2, Stroke::new(1.0, theme::BORDER), StrokeKind::Outside);
    // egui tracks only one open popup, which the editor needs for its color picker or combo box.
    let was_open = ui.data(|data| data.get_temp(button.id)).unwrap_or(false);
    let mut is_open = was_open != button.clicked();
    let close_behavior = if Popup::is_any_open(ui.ctx()) {
        PopupCloseBehavior::IgnoreClicks
    } else {
        PopupCloseBehavior::CloseOnClickOutside
    };
    let response = Popup::from_response(button).open_bool(&mut is_open).close_behavior(close_behavior).show(|ui| {
        ui.set_width(240.0);
        show_editor(ui)
    });
    ui.data_mut(|data| data.insert_temp(button.id, is_open));
    response?.inner
}
