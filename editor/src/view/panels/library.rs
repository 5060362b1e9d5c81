//! The node library: a list of node types to click, or to drag onto the canvas.

use std::collections::BTreeMap;

use effuse::library::Definition;
use egui::{PopupAnchor, Pos2, Tooltip, Ui};

use crate::model::action::{Action, Placement};
use crate::model::session::Session;
use crate::view::search::{DraggedNodeType, find_matching_definitions, show_node_entry};
use crate::view::theme;

const INITIALLY_OPEN_CATEGORY: &str = "water";

/// The state of the library panel.
#[derive(Debug, Default)]
pub struct LibraryPanel {
    query: String,
}

impl LibraryPanel {
    /// A click on a node type adds a node near `insertion_point`, which is in canvas coordinates.
    pub fn show(&mut self, ui: &mut Ui, session: &Session, insertion_point: Pos2) -> Option<Action> {
        ui.add(egui::TextEdit::singleline(&mut self.query).hint_text("Search").desired_width(f32::INFINITY));
        for entry in session.get_catalog_listing().load_entries() {
            if let Err(message) = entry {
                show_catalog_error(ui, message);
            }
        }
        let definitions = find_matching_definitions(session, &self.query);
        let list = egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.spacing_mut().indent = 14.0;
            if self.query.is_empty() { show_categories(ui, &definitions) } else { show_entries(ui, &definitions) }
        });
        let kind = list.inner?.name.clone();
        Some(Action::AddNode { kind, placement: Placement::Near(insertion_point), connection: None })
    }
}

/// Shows the first two lines of `message`, which hold the cause and the source location. The rest is a tooltip.
fn show_catalog_error(ui: &mut Ui, message: &str) {
    let summary_lines: Vec<&str> = message.lines().take(2).map(str::trim).collect();
    ui.colored_label(theme::ERROR, summary_lines.join("\n")).on_hover_text(message);
}

/// Returns the entry that has been clicked.
fn show_categories<'d>(ui: &mut Ui, definitions: &[&'d Definition]) -> Option<&'d Definition> {
    let mut categories = BTreeMap::<&str, Vec<&Definition>>::new();
    for &definition in definitions {
        categories.entry(&definition.category).or_default().push(definition);
    }
    let mut clicked_definition = None;
    for (category, members) in categories {
        egui::CollapsingHeader::new(category).default_open(category == INITIALLY_OPEN_CATEGORY).show(ui, |ui| {
            clicked_definition = show_entries(ui, &members).or(clicked_definition);
        });
    }
    clicked_definition
}

/// Returns the entry that has been clicked.
fn show_entries<'d>(ui: &mut Ui, definitions: &[&'d Definition]) -> Option<&'d Definition> {
    let mut clicked_definition = None;
    for &definition in definitions {
        let response = show_node_entry(ui, definition, false).on_hover_text(&definition.help);
        response.dnd_set_drag_payload(DraggedNodeType { kind: definition.name.clone() });
        if response.dragged() {
            let tooltip = Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), response.id, PopupAnchor::Pointer);
            tooltip.show(|ui| ui.label(&definition.name));
        }
        if response.clicked() {
            clicked_definition = Some(definition);
        }
    }
    clicked_definition
}
