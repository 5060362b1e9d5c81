//! Dragging a wire from one socket to another.

use effuse::Graph;
use egui::{Pos2, Stroke, Ui, vec2};

use super::viewport::CanvasPoint;
use crate::model::action::Action;
use crate::model::error::EditError;
use crate::model::socket::SocketPath;
use crate::view::graph_view::{Geometry, GraphView, Link, LinkKey, Socket, create_wire_curve};
use crate::view::metrics::ROW_HEIGHT;
use crate::view::theme;

/// The distance from a socket within which the pointer counts as being on it, in canvas points.
const SNAP_DISTANCE: f32 = 16.0;

/// A wire with one end on a socket and the other at the pointer.
#[derive(Clone, Copy, Debug)]
pub struct WireDrag {
    anchor: Socket,
    /// The existing link that was picked up by its input. The document keeps it until the wire is dropped.
    detached_link: Option<LinkKey>,
}

/// What the free end of a dragged wire is over.
#[derive(Debug)]
enum DropTarget {
    Background,
    Valid(Link),
    Invalid(EditError),
}

/// The result of dropping a wire.
#[derive(Debug)]
pub enum WireDrop {
    Apply(Action),
    /// A new wire was dropped on the background, so the user chooses a node to connect to this socket.
    OpenSearch(SocketPath),
}

impl WireDrag {
    /// Detaches the link of `socket` if it is a linked input, or else starts a new wire there.
    pub fn from_pressed_socket(view: &GraphView, socket: Socket) -> Self {
        if let Socket::Input(input) = socket
            && let Some(link) = view[input].link
        {
            return Self { anchor: Socket::Output(view[link].source), detached_link: Some(link) };
        }
        Self { anchor: socket, detached_link: None }
    }

    pub fn get_detached_link(&self) -> Option<LinkKey> {
        self.detached_link
    }

    /// Returns whether the drag's socket and link still exist. An undo or a reload during the drag can remove them.
    pub fn is_valid(&self, view: &GraphView) -> bool {
        view.contains_socket(self.anchor) && self.detached_link.is_none_or(|link| view.contains_link(link))
    }

    /// Draws the wire with its free end at `pointer`. Returns the result of the drop when the button is released.
    pub fn show_wire(&self, ui: &Ui, scope: &Graph, geometry: &Geometry, pointer: CanvasPoint) -> Option<WireDrop> {
        let target = self.find_drop_target(scope, geometry, pointer.on_canvas);
        self.paint_wire(ui, geometry, &target, pointer.on_canvas);
        if let DropTarget::Invalid(error) = &target {
            show_error_tooltip(ui.ctx(), error, pointer.on_screen);
        }
        let is_released = !ui.input(|input| input.pointer.primary_down());
        let has_left_anchor = geometry.get_socket_position(self.anchor).distance(pointer.on_canvas) >= SNAP_DISTANCE;
        if is_released && has_left_anchor { self.resolve_drop(geometry.get_view(), target) } else { None }
    }

    /// Returns the end of `link` that is not the anchor.
    fn get_free_end(&self, link: Link) -> Socket {
        match self.anchor {
            Socket::Output(_) => Socket::Input(link.target),
            Socket::Input(_) => Socket::Output(link.source),
        }
    }

    /// Anywhere on a socket's row selects that socket. Elsewhere on a node selects its most suitable socket.
    fn find_drop_target(&self, scope: &Graph, geometry: &Geometry, pointer: Pos2) -> DropTarget {
        let view = geometry.get_view();
        let is_under_pointer = |node| geometry.get_node_rect(node).expand2(vec2(SNAP_DISTANCE, 0.0)).contains(pointer);
        let Some((node, _)) = view.iter_nodes().rfind(|&(node, _)| is_under_pointer(node)) else {
            return DropTarget::Background;
        };
        let candidates = view.list_candidate_links(self.anchor, node);
        let link_on_row = candidates.iter().copied().find(|&link| {
            let socket_position = geometry.get_socket_position(self.get_free_end(link));
            (socket_position.y - pointer.y).abs() <= ROW_HEIGHT / 2.0
        });
        // If no candidate is valid, the first one provides the error message.
        let link =
            link_on_row.or_else(|| view.find_best_link(scope, self.anchor, node)).or(candidates.first().copied());
        let Some(link) = link else { return DropTarget::Invalid(EditError::MissingSocket) };
        match view.check_link(scope, link) {
            Ok(()) => DropTarget::Valid(link),
            Err(error) => DropTarget::Invalid(error),
        }
    }

    fn paint_wire(&self, ui: &Ui, geometry: &Geometry, target: &DropTarget, pointer: Pos2) {
        let anchor_position = geometry.get_socket_position(self.anchor);
        let free_position = match target {
            DropTarget::Valid(link) => geometry.get_socket_position(self.get_free_end(*link)),
            DropTarget::Background | DropTarget::Invalid(_) => pointer,
        };
        let color = if matches!(target, DropTarget::Invalid(_)) { theme::ERROR } else { theme::ACCENT };
        let stroke = Stroke::new(2.5, color);
        ui.painter().add(match self.anchor {
            Socket::Output(_) => create_wire_curve(anchor_position, free_position, stroke),
            Socket::Input(_) => create_wire_curve(free_position, anchor_position, stroke),
        });
    }

    fn resolve_drop(&self, view: &GraphView, target: DropTarget) -> Option<WireDrop> {
        let old_link = self.detached_link.map(|key| view[key]);
        let action = match (target, old_link) {
            (DropTarget::Invalid(error), _) => Action::ReportError(error),
            (DropTarget::Valid(link), None) => {
                Action::Connect { source: view.get_output_path(link.source), target: view.get_input_path(link.target) }
            }
            (DropTarget::Valid(link), Some(old_link)) if link == old_link => return None,
            (DropTarget::Valid(link), Some(old_link)) => Action::MoveWire {
                old_target: view.get_input_path(old_link.target),
                new_target: view.get_input_path(link.target),
            },
            (DropTarget::Background, Some(old_link)) => {
                Action::SetInput { target: view.get_input_path(old_link.target), input: None }
            }
            (DropTarget::Background, None) => return Some(WireDrop::OpenSearch(view.get_socket_path(self.anchor))),
        };
        Some(WireDrop::Apply(action))
    }
}

fn show_error_tooltip(ctx: &egui::Context, error: &EditError, pointer: Pos2) {
    let area = egui::Area::new("wire error".into()).order(egui::Order::Tooltip).interactable(false);
    area.fixed_pos(pointer + vec2(14.0, 16.0)).show(ctx, |ui| {
        let label = egui::Label::new(egui::RichText::new(error.to_string()).color(theme::ERROR)).extend();
        egui::Frame::popup(ui.style()).show(ui, |ui| ui.add(label));
    });
}
