//! Frames: the titled rectangles around groups of nodes.

use effuse::graph::NodeGroup;
use egui::epaint::RectShape;
use egui::layers::ShapeIdx;
use egui::{Align2, FontId, PointerButton, Rect, Response, Sense, Shape, Stroke, StrokeKind, Ui, vec2};

use super::context::CanvasContext;
use super::text::{LabelStyle, paint_label};
use super::title_editor::TitleTarget;
use crate::model::action::{Action, NodePosition};
use crate::view::metrics::FRAME_MARGIN;
use crate::view::theme;

/// Draws the frames. Returns a placeholder shape for the wires, which is above the frames and below their titles.
pub fn show_frames(ui: &mut Ui, context: &mut CanvasContext) -> ShapeIdx {
    let backgrounds_index = ui.painter().add(Shape::Noop);
    let wires_index = ui.painter().add(Shape::Noop);
    let mut backgrounds = Vec::new();
    for (index, frame) in context.session.get_scope().layout.groups.iter().enumerate() {
        let Some(rect) = context.graph_view.compute_frame_rect(frame) else { continue };
        let title_bar = Rect::from_min_size(rect.min, vec2(rect.width(), FRAME_MARGIN.topf() - 4.0));
        let response = ui.interact(title_bar, ui.id().with(("frame", index)), Sense::click_and_drag());

        let outline_color = if response.hovered() { theme::WEAK_TEXT } else { theme::NODE };
        let outline = Stroke::new(1.0 / context.zoom, outline_color);
        let fill = theme::PANEL.gamma_multiply(0.8);
        backgrounds.push(RectShape::new(rect, 10.0, fill, outline, StrokeKind::Inside).into());

        handle_title_input(context, frame, &response);
        show_title(ui, context, frame, title_bar);
    }
    ui.painter().set(backgrounds_index, Shape::Vec(backgrounds));
    wires_index
}

fn show_title(ui: &mut Ui, context: &mut CanvasContext, frame: &NodeGroup, title_bar: Rect) {
    const MEASURING_FONT_SIZE: f32 = 20.0;

    // The font grows as the zoom decreases, as far as the title fits, since at a low zoom no other text is readable.
    let galley =
        ui.painter().layout_no_wrap(frame.title.clone(), FontId::proportional(MEASURING_FONT_SIZE), theme::TEXT);
    let width_in_ems = galley.size().x / MEASURING_FONT_SIZE;
    let fitting_font_size = (title_bar.width() - 40.0) / width_in_ems;
    let font_size = (14.0 / context.zoom).min(fitting_font_size).clamp(18.0, 44.0).floor();
    let color = theme::TEXT.lerp_to_gamma(theme::WEAK_TEXT, 0.4);
    let style = LabelStyle { font_size, color, max_width: title_bar.width() - 30.0 };
    paint_label(ui, title_bar.left_center() + vec2(20.0, 2.0), Align2::LEFT_CENTER, &frame.title, style);

    if context.title_editor.is_editing_frame(frame) {
        let field_rect = title_bar.shrink2(vec2(16.0, 10.0));
        context.actions.extend(context.title_editor.show_field(ui, field_rect, font_size.min(30.0)));
    }
}

fn handle_title_input(context: &mut CanvasContext, frame: &NodeGroup, response: &Response) {
    if response.dragged_by(PointerButton::Primary) {
        let mut positions = Vec::new();
        for node in frame.nodes.iter().filter_map(|name| context.graph_view.find_node(name)) {
            positions.push(NodePosition { node: node.name.clone(), position: node.position + response.drag_delta() });
        }
        context.actions.push(Action::MoveNodes(positions));
    } else if response.double_clicked() {
        context.title_editor.begin_edit(TitleTarget::Frame(frame.clone()));
    } else if response.clicked() {
        context.actions.push(Action::SetSelection(frame.nodes.iter().cloned().collect()));
    }
    response.context_menu(|ui| {
        if ui.button("Rename frame").clicked() {
            context.title_editor.begin_edit(TitleTarget::Frame(frame.clone()));
        }
        if ui.button("Remove frame").clicked() {
            context.actions.push(Action::RemoveFrame(frame.clone()));
        }
    });
}
