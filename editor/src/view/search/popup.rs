//! The popup that searches for a node type and adds a node of it.

use effuse::library::Definition;
use egui::{Key, Modifiers, Pos2, Ui, vec2};

use super::entry::show_node_entry;
use super::ranking::{find_matching_definitions, rank_connection};
use crate::model::action::{Action, Placement};
use crate::model::session::Session;
use crate::model::socket::SocketPath;
use crate::view::graph_view::GraphView;
use crate::view::metrics::NODE_WIDTH;

const LIST_HEIGHT: f32 = 252.0;
/// Clicks outside the popup are ignored for this many frames, so that the click that opens it does not close it.
const OPENING_FRAME_COUNT: u32 = 2;

/// The state of an open search popup.
#[derive(Debug)]
pub struct SearchPopup {
    screen_position: Pos2,
    canvas_position: Pos2,
    /// The socket that the new node is connected to. Only compatible node types are listed.
    connection: Option<SocketPath>,
    query: String,
    highlighted_index: usize,
    frame_count: u32,
    is_closed: bool,
}

/// The navigation keys that have been pressed in one frame.
#[derive(Clone, Copy)]
struct NavigationKeys {
    /// The change of the highlighted index.
    step: isize,
    is_accepted: bool,
    is_canceled: bool,
}

impl NavigationKeys {
    /// Removes the keys from the input, so that the query field does not receive them.
    fn consume_input(ctx: &egui::Context) -> Self {
        let consume_key = |key| ctx.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        Self {
            step: isize::from(consume_key(Key::ArrowDown)) - isize::from(consume_key(Key::ArrowUp)),
            is_accepted: consume_key(Key::Enter),
            is_canceled: consume_key(Key::Escape),
        }
    }
}

impl SearchPopup {
    /// Creates a popup at `screen_position` that adds a node at `canvas_position`.
    pub fn new(screen_position: Pos2, canvas_position: Pos2, connection: Option<SocketPath>) -> Self {
        Self {
            screen_position,
            canvas_position,
            connection,
            query: String::new(),
            highlighted_index: 0,
            frame_count: 0,
            is_closed: false,
        }
    }

    /// Returns whether the user has chosen a node type or dismissed the popup.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// Returns the action that adds the node, once a type is chosen.
    pub fn show(&mut self, ctx: &egui::Context, session: &Session, graph_view: &GraphView) -> Option<Action> {
        let keys = NavigationKeys::consume_input(ctx);
        let area = egui::Area::new("search".into()).order(egui::Order::Foreground).fixed_pos(self.screen_position);
        let area_response = area.show(ctx, |ui| {
            let frame = egui::Frame::popup(ui.style()).inner_margin(8);
            frame.show(ui, |ui| self.show_contents(ui, session, graph_view, keys)).inner
        });
        let chosen_definition = area_response.inner;
        self.frame_count += 1;
        let is_dismissed = self.frame_count > OPENING_FRAME_COUNT && area_response.response.clicked_elsewhere();
        self.is_closed = chosen_definition.is_some() || keys.is_canceled || is_dismissed;
        chosen_definition.map(|definition| self.create_add_action(definition))
    }

    fn show_contents<'s>(
        &mut self,
        ui: &mut Ui,
        session: &'s Session,
        graph_view: &GraphView,
        keys: NavigationKeys,
    ) -> Option<&'s Definition> {
        ui.set_width(270.0);
        let hint = if self.connection.is_some() { "Search compatible nodes" } else { "Search nodes" };
        let field = ui.add(egui::TextEdit::singleline(&mut self.query).hint_text(hint).desired_width(f32::INFINITY));
        field.request_focus();
        self.query = self.query.trim_start().to_owned();

        let definitions = self.find_candidates(session, graph_view);
        self.highlighted_index = if field.changed() {
            0
        } else {
            self.highlighted_index.saturating_add_signed(keys.step).min(definitions.len().saturating_sub(1))
        };
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.add_space(4.0);
        let has_highlight_moved = keys.step != 0 || field.changed();
        let list =
            egui::ScrollArea::vertical().max_height(LIST_HEIGHT).min_scrolled_height(LIST_HEIGHT).auto_shrink(false);
        let clicked_definition = list.show(ui, |ui| self.show_entries(ui, &definitions, has_highlight_moved)).inner;

        let highlighted_definition = definitions.get(self.highlighted_index).copied();
        ui.separator();
        ui.set_min_height(34.0);
        ui.weak(highlighted_definition.map_or("No node matches.", Definition::get_summary));
        if keys.is_accepted { highlighted_definition } else { clicked_definition }
    }

    /// Returns the entry that has been clicked.
    fn show_entries<'s>(
        &mut self,
        ui: &mut Ui,
        definitions: &[&'s Definition],
        has_highlight_moved: bool,
    ) -> Option<&'s Definition> {
        let mut clicked_definition = None;
        for (index, &definition) in definitions.iter().enumerate() {
            let is_highlighted = index == self.highlighted_index;
            let response = show_node_entry(ui, definition, is_highlighted);
            if is_highlighted && has_highlight_moved {
                response.scroll_to_me(None);
            } else if response.hovered() && ui.input(|input| input.pointer.is_moving()) {
                self.highlighted_index = index;
            }
            if response.clicked() {
                clicked_definition = Some(definition);
            }
        }
        clicked_definition
    }

    /// Returns the node types to list. Until there is a query, they are ordered by suitability for the connection.
    fn find_candidates<'s>(&self, session: &'s Session, graph_view: &GraphView) -> Vec<&'s Definition> {
        let mut definitions = find_matching_definitions(session, &self.query);
        let Some(path) = &self.connection else { return definitions };
        let Some(socket) = graph_view.find_socket(path) else { return Vec::new() };
        definitions.retain(|definition| rank_connection(graph_view, socket, definition).is_some());
        if self.query.is_empty() {
            definitions.sort_by_cached_key(|definition| rank_connection(graph_view, socket, definition));
        }
        definitions
    }

    fn create_add_action(&self, definition: &Definition) -> Action {
        // The side of the node that takes the wire is at the position where the wire was dropped.
        let x_offset = if matches!(self.connection, Some(SocketPath::Input(_))) { NODE_WIDTH } else { 0.0 };
        let placement = Placement::Exact(self.canvas_position - vec2(x_offset, 20.0));
        Action::AddNode { kind: definition.name.clone(), placement, connection: self.connection.clone() }
    }
}
