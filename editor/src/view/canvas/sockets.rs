//! The sockets on the edges of a node. A press on one starts a wire drag.

use effuse::Type;
use egui::{Pos2, Rect, Sense, Stroke, Ui, Vec2, WidgetInfo, WidgetType};

use super::context::CanvasContext;
use super::wire_drag::WireDrag;
use crate::view::graph_view::{NodeView, Socket};
use crate::view::theme;

/// The side length of the square in which a socket can be pressed.
const HIT_SIZE: f32 = 20.0;

/// How one socket is presented.
struct SocketAppearance<'a> {
    center: Pos2,
    name: &'a str,
    help: &'a str,
    ty: Type,
    is_filled: bool,
}

/// Draws the sockets of `node`, whose top-left corner is at `corner`.
pub fn show_sockets(ui: &Ui, context: &mut CanvasContext, node: &NodeView, corner: Pos2) {
    let view = context.graph_view;
    for (index, &key) in node.outputs.iter().enumerate() {
        let output = &view[key];
        let declaration = node.definition.as_ref().and_then(|definition| definition.outputs.get(index));
        let appearance = SocketAppearance {
            center: corner + output.offset,
            name: &output.name,
            help: declaration.map_or("", |declaration| &declaration.help),
            ty: output.ty,
            is_filled: true,
        };
        show_socket(ui, context, Socket::Output(key), &appearance);
    }
    for &key in &node.inputs {
        let input = &view[key];
        let ty = match (input.port.ty, input.link) {
            (Type::Code, _) => continue,
            // A generic input has the type of its source.
            (Type::Any, Some(link)) => view[view[link].source].ty,
            (declared_type, _) => declared_type,
        };
        let appearance = SocketAppearance {
            center: corner + input.offset,
            name: &input.port.name,
            help: &input.port.help,
            ty,
            is_filled: input.is_connected,
        };
        show_socket(ui, context, Socket::Input(key), &appearance);
    }
}

fn show_socket(ui: &Ui, context: &mut CanvasContext, socket: Socket, appearance: &SocketAppearance) {
    let SocketAppearance { center, name, help, ty, is_filled } = *appearance;
    let side = match socket {
        Socket::Input(_) => "Input",
        Socket::Output(_) => "Output",
    };
    let hit_rect = Rect::from_center_size(center, Vec2::splat(HIT_SIZE));
    let response = ui.interact(hit_rect, ui.id().with((side, name)), Sense::click_and_drag());
    response.widget_info(|| {
        let node_name = &context.graph_view.get_owner(socket).name;
        WidgetInfo::labeled(WidgetType::Other, true, format!("{side} {node_name}.{name}"))
    });

    let color = theme::get_type_color(ty);
    let radius = if response.hovered() { 6.0 } else { 4.5 };
    ui.painter().circle(center, radius, if is_filled { color } else { theme::NODE }, Stroke::new(1.5, color));

    if response.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_pressed()) {
        *context.wire_drag = Some(WireDrag::from_pressed_socket(context.graph_view, socket));
    }
    response.on_hover_ui(|ui| {
        ui.colored_label(color, format!("{name}: {ty}"));
        if !help.is_empty() {
            ui.label(help);
        }
    });
}
