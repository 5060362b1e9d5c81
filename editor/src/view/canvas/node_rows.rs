//! The rows of a node: a label for each output, and a label and a value for each input.

use effuse::Type;
use effuse::graph::{Input, Wire};
use egui::{Align, Align2, CursorIcon, Layout, Rect, Sense, Ui, UiBuilder, WidgetInfo, WidgetType, pos2, vec2};

use super::context::CanvasContext;
use super::text::{LabelStyle, paint_label};
use crate::model::action::Action;
use crate::model::socket::{OUTPUT_NODE, find_input};
use crate::view::graph_view::{GraphView, InputKey, NodeView, OutputKey};
use crate::view::metrics::{EXPANDER_HEIGHT, NODE_PADDING, THUMBNAIL_SIZE};
use crate::view::theme;
use crate::view::widgets::{EditorSize, show_input_editor};

const FONT_SIZE: f32 = 12.0;
/// The horizontal distance from a socket to its label.
const LABEL_INSET: f32 = 12.0;
/// The width of an input's label when it has a value editor beside it.
const LABEL_WIDTH: f32 = 66.0;
const VALUE_HEIGHT: f32 = 18.0;

pub fn show_rows(ui: &mut Ui, context: &mut CanvasContext, node: &NodeView, node_rect: Rect) {
    for &output in &node.outputs {
        show_output_row(ui, context, output, node_rect);
    }
    for &input in &node.inputs {
        show_input_row(ui, context, input, node_rect);
    }
    if let Some(collapsed_count) = node.collapsed_input_count
        && show_expander(ui, collapsed_count, node_rect).clicked()
    {
        context.actions.push(Action::ToggleExpanded { node: node.name.clone() });
    }
}

/// Paints the outputs of the parameters node in a font that is readable at a low zoom.
pub fn paint_parameter_names(ui: &Ui, graph_view: &GraphView, node: &NodeView, node_rect: Rect) {
    let style =
        LabelStyle { font_size: 18.0, color: theme::PARAMETER, max_width: node_rect.width() - 2.0 * LABEL_INSET };
    for &key in &node.outputs {
        let output = &graph_view[key];
        let position = node_rect.min + output.offset - vec2(LABEL_INSET, 0.0);
        paint_label(ui, position, Align2::RIGHT_CENTER, &output.name, style);
    }
}

/// A click on the label of a numeric output toggles its probe.
fn show_output_row(ui: &mut Ui, context: &mut CanvasContext, key: OutputKey, node_rect: Rect) {
    let output = &context.graph_view[key];
    let node = &context.graph_view[output.node];
    let wire = context.graph_view.create_wire(key);
    let is_probed = context.session.get_probe().is_some_and(|probe| {
        Some(&probe.wire) == wire.as_ref() && probe.subgraph_path == context.session.get_scope_path()
    });

    let thumbnail_width = if node.thumbnail_output.is_some() { THUMBNAIL_SIZE.x } else { 0.0 };
    let style = LabelStyle {
        font_size: FONT_SIZE,
        color: if is_probed { theme::ACCENT } else { theme::TEXT },
        max_width: node_rect.width() - 2.0 * LABEL_INSET - thumbnail_width,
    };
    let text = if is_probed { &format!("👁 {}", output.name) } else { &output.name };
    let position = node_rect.min + output.offset - vec2(LABEL_INSET, 0.0);
    let label_rect = paint_label(ui, position, Align2::RIGHT_CENTER, text, style);

    if let Some(wire) = wire
        && output.ty.is_numeric()
    {
        let response = ui.interact(label_rect.expand(3.0), ui.id().with(("probe", key)), Sense::click());
        response.widget_info(|| {
            WidgetInfo::labeled(WidgetType::Button, true, format!("Preview {}.{}", node.name, output.name))
        });
        let response = response.on_hover_cursor(CursorIcon::PointingHand);
        if response.on_hover_text("Click to show this output in the preview").clicked() {
            context.actions.push(Action::ToggleProbe(wire));
        }
    }
}

fn show_input_row(ui: &mut Ui, context: &mut CanvasContext, key: InputKey, node_rect: Rect) {
    let input = &context.graph_view[key];
    let node = &context.graph_view[input.node];
    let port = &input.port;

    let mut value_start = node_rect.min + input.offset + vec2(LABEL_INSET, 0.0);
    if port.ty != Type::Code {
        let max_width = if input.is_connected { 2.0 * LABEL_WIDTH } else { LABEL_WIDTH };
        let style = LabelStyle { font_size: FONT_SIZE, color: theme::TEXT, max_width };
        let label_rect = paint_label(ui, value_start, Align2::LEFT_CENTER, &port.name, style);
        value_start.x = label_rect.right().max(value_start.x + LABEL_WIDTH) + 4.0;
    }
    let value_rect = Rect::from_min_max(
        pos2(value_start.x, value_start.y - VALUE_HEIGHT / 2.0),
        pos2(node_rect.right() - 8.0, value_start.y + VALUE_HEIGHT / 2.0),
    );
    let paint_value = |text: &str, color| {
        let style = LabelStyle { font_size: FONT_SIZE, color, max_width: value_rect.width() };
        paint_label(ui, value_rect.right_center(), Align2::RIGHT_CENTER, text, style);
    };

    let value = find_input(context.session.get_scope(), &node.name, &port.name);
    match value.or(port.default.as_ref()) {
        Some(Input::Param(name)) => paint_value(&format!("${name}"), theme::PARAMETER),
        Some(Input::Wire(wire)) if input.is_connected => {
            if let Some(swizzle) = find_swizzle(context.graph_view, wire) {
                paint_value(&format!(".{swizzle}"), theme::WEAK_TEXT);
            }
        }
        // A default wire names a node type, such as `uv`.
        Some(Input::Wire(wire)) => paint_value(&wire.node, theme::WEAK_TEXT),
        None if node.name == OUTPUT_NODE => {}
        Some(Input::Literal(_)) | None => {
            let builder = UiBuilder::new().id_salt(&port.name).max_rect(value_rect);
            let mut ui = ui.new_child(builder.layout(Layout::left_to_right(Align::Center)));
            ui.shrink_clip_rect(value_rect.expand(2.0));
            context.actions.extend(show_input_editor(&mut ui, context.session, &node.name, port, EditorSize::Compact));
        }
    }
}

fn find_swizzle<'w>(graph_view: &GraphView, wire: &'w Wire) -> Option<&'w str> {
    let definition = graph_view.find_node(&wire.node)?.definition.as_ref()?;
    definition.resolve_selector(wire.selector.as_deref()).swizzle
}

fn show_expander(ui: &Ui, collapsed_count: usize, node_rect: Rect) -> egui::Response {
    let rect = node_rect.with_min_y(node_rect.bottom() - EXPANDER_HEIGHT - NODE_PADDING);
    let response = ui.interact(rect, ui.id().with("expander"), Sense::click());
    let text = if collapsed_count > 0 { format!("{collapsed_count} more") } else { "fewer".to_owned() };
    let color = if response.hovered() { theme::TEXT } else { theme::WEAK_TEXT };
    let style = LabelStyle { font_size: 11.0, color, max_width: rect.width() };
    paint_label(ui, rect.center() - vec2(0.0, 2.0), Align2::CENTER_CENTER, &text, style);
    response
}
