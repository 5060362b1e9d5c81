//! The bar above the canvas: the path of the open scope, and the document's status.

use egui::{Align, Layout, Ui};

use crate::model::action::Action;
use crate::model::session::Session;

pub fn show_breadcrumbs(ui: &mut Ui, session: &Session) -> Option<Action> {
    let path = session.get_scope_path();
    let mut action = None;
    if ui.add(egui::Button::new(session.get_document().get_name()).frame_when_inactive(false).selected(false)).clicked()
    {
        action = Some(Action::OpenScope(Vec::new()));
    }
    for (index, name) in path.iter().enumerate() {
        ui.weak("›");
        let is_open_scope = index + 1 == path.len();
        if ui.add(egui::Button::new(name).frame_when_inactive(false).selected(is_open_scope)).clicked() {
            action = Some(Action::OpenScope(path[..=index].to_vec()));
        }
    }
    if session.is_read_only() {
        ui.weak("This subgraph is in another file, so it is read-only.");
        if ui.button("Make a local copy").clicked() {
            action = Some(Action::MakeLocalCopy);
        }
    }
    if session.get_document().is_modified() {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.add_space(6.0);
            ui.weak("Unsaved changes");
        });
    }
    action
}
