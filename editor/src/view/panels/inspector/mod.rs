//! The inspector: the properties of the selected node, or else those of the open scope.

mod graph;
mod node;
mod parameter;
mod row;

use egui::Ui;

use crate::model::action::Action;
use crate::model::session::Session;

pub fn show_inspector(ui: &mut Ui, session: &Session) -> Vec<Action> {
    let selected_node = session.get_single_selection().and_then(|name| session.get_scope().nodes.get_key_value(name));
    let scroll_area = egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let contents = ui.add_enabled_ui(!session.is_read_only(), |ui| match selected_node {
            Some((name, node)) => ui.push_id(name, |ui| node::show_node_properties(ui, session, name, node)).inner,
            None => graph::show_graph_properties(ui, session),
        });
        contents.inner
    });
    scroll_area.inner
}
