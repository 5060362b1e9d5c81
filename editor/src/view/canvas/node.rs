//! Drawing one node: its body, header and annotations.

use std::collections::BTreeSet;

use egui::{Align2, Color32, CornerRadius, FontId, Rect, Stroke, StrokeKind, Ui, vec2};

use super::context::{CanvasContext, DetailLevel, Overlays};
use super::node_rows::{paint_parameter_names, show_rows};
use super::sockets::show_sockets;
use super::text::{LabelStyle, paint_label};
use super::thumbnail::show_thumbnail;
use crate::model::scope::build_node_path;
use crate::model::socket::{OUTPUT_NODE, PARAMETERS_NODE};
use crate::view::graph_view::NodeView;
use crate::view::metrics::{HEADER_HEIGHT, NODE_PADDING, THUMBNAIL_SIZE};
use crate::view::theme;

const CORNER_RADIUS: u8 = 7;
/// The header's height below [`DetailLevel::Full`], where the title has a larger font.
const SUMMARY_HEADER_HEIGHT: f32 = 38.0;
/// The horizontal distance from the header's edges to its text.
const TITLE_INSET: f32 = 10.0;

/// Draws `node` in `rect`, which differs from its rectangle in the graph view while it is being dragged.
pub fn show_node(
    ui: &mut Ui,
    context: &mut CanvasContext,
    overlays: &mut Overlays,
    node: &NodeView,
    rect: Rect,
    is_selected: bool,
) {
    let detail_level = DetailLevel::from_zoom(context.zoom);
    let is_bypassed = context.session.get_scope().nodes.get(&node.name).is_some_and(|node| node.bypass);

    ui.painter().rect_filled(rect, CORNER_RADIUS, theme::NODE);
    show_header(ui, context, node, rect, is_bypassed);
    ui.painter().rect_stroke(rect, CORNER_RADIUS, get_outline(context, node, is_selected), StrokeKind::Outside);
    if let Some(output) = node.thumbnail_output {
        show_thumbnail(ui, context, overlays.thumbnails, output, get_thumbnail_rect(rect, detail_level));
    }
    if detail_level == DetailLevel::Full {
        show_rows(ui, context, node, rect);
        paint_annotation(ui, context, node, rect, is_selected);
    } else if detail_level == DetailLevel::Summary && node.is_parameters_node() {
        paint_parameter_names(ui, context.graph_view, node, rect);
    }
    if is_bypassed {
        ui.painter().rect_filled(rect, CORNER_RADIUS, theme::CANVAS.gamma_multiply(0.55));
    }
    if detail_level >= DetailLevel::Summary {
        show_sockets(ui, context, node, rect.min);
        paint_pass_tags(ui, context, overlays.pass_nodes, node, rect);
    }
}

fn get_outline(context: &CanvasContext, node: &NodeView, is_selected: bool) -> Stroke {
    let highlight_width = 1.5 / context.zoom.min(1.0);
    if is_selected {
        Stroke::new(highlight_width, theme::ACCENT)
    } else if context.session.list_node_diagnostics(&node.name).next().is_some() {
        Stroke::new(highlight_width, theme::ERROR)
    } else {
        Stroke::new(1.0, theme::BACKGROUND)
    }
}

/// Where the rows are omitted, the thumbnail fills their space.
fn get_thumbnail_rect(node_rect: Rect, detail_level: DetailLevel) -> Rect {
    if detail_level == DetailLevel::Full {
        return Rect::from_min_size(node_rect.min + vec2(8.0, HEADER_HEIGHT + NODE_PADDING), THUMBNAIL_SIZE);
    }
    let mut rect = node_rect.shrink(NODE_PADDING);
    rect.min.y += SUMMARY_HEADER_HEIGHT;
    rect
}

fn show_header(ui: &mut Ui, context: &mut CanvasContext, node: &NodeView, node_rect: Rect, is_bypassed: bool) {
    let detail_level = DetailLevel::from_zoom(context.zoom);
    let is_full_detail = detail_level == DetailLevel::Full;
    let height = if is_full_detail || node.is_boundary() { HEADER_HEIGHT } else { SUMMARY_HEADER_HEIGHT };
    let header = Rect::from_min_size(node_rect.min, vec2(node_rect.width(), height));
    let category = node.definition.as_ref().map_or("", |definition| &definition.category);
    let corner_radius = CornerRadius { sw: 0, se: 0, ..CornerRadius::same(CORNER_RADIUS) };
    ui.painter().rect_filled(header, corner_radius, theme::get_category_color(category));
    if detail_level == DetailLevel::Minimal {
        return;
    }

    let text_rect = header.shrink2(vec2(TITLE_INSET, 0.0));
    let title = get_title(context, node);
    let font_size = if is_full_detail { 13.0 } else { (11.5 / context.zoom).clamp(20.0, 0.8 * height).round() };
    let style = LabelStyle { font_size, color: Color32::WHITE, max_width: text_rect.width() };
    let title_rect = paint_label(ui, text_rect.left_center(), Align2::LEFT_CENTER, title, style);

    let remaining_width = text_rect.right() - title_rect.right() - TITLE_INSET;
    if is_full_detail && remaining_width > 30.0 {
        let subtitle = if is_bypassed { Some("bypassed") } else { get_subtitle(context, node) };
        if let Some(subtitle) = subtitle {
            let style =
                LabelStyle { font_size: 11.0, color: Color32::from_white_alpha(140), max_width: remaining_width };
            paint_label(ui, text_rect.right_center(), Align2::RIGHT_CENTER, subtitle, style);
        }
    }
    if context.title_editor.is_editing_node(&node.name) {
        context.actions.extend(context.title_editor.show_field(ui, header.shrink(3.0), font_size));
    }
}

fn get_title<'a>(context: &CanvasContext, node: &'a NodeView) -> &'a str {
    match node.name.as_str() {
        PARAMETERS_NODE if context.session.get_scope_path().is_empty() => "Parameters",
        PARAMETERS_NODE => "Inputs",
        OUTPUT_NODE => "Output",
        name => name,
    }
}

/// Returns the name of the node's type, unless the node's own name starts with it.
fn get_subtitle<'a>(context: &CanvasContext<'a>, node: &'a NodeView) -> Option<&'a str> {
    let kind = match &node.definition {
        Some(definition) => &definition.name,
        None => &context.session.get_scope().nodes.get(&node.name)?.kind,
    };
    if node.name.starts_with(kind) { None } else { Some(kind) }
}

/// Paints the node's first diagnostic below it, or else its note if it is selected.
fn paint_annotation(ui: &Ui, context: &CanvasContext, node: &NodeView, node_rect: Rect, is_selected: bool) {
    let session = context.session;
    let note = session.get_scope().nodes.get(&node.name).and_then(|node| node.note.as_ref());
    let (text, color) = match (session.list_node_diagnostics(&node.name).next(), note) {
        (Some(diagnostic), _) => (&diagnostic.message, theme::ERROR),
        (None, Some(note)) if is_selected => (note, theme::WEAK_TEXT),
        _ => return,
    };
    let galley = ui.painter().layout(text.clone(), FontId::proportional(11.0), color, node_rect.width() - 8.0);
    let text_rect = Rect::from_min_size(node_rect.left_bottom() + vec2(4.0, 8.0), galley.size());
    ui.painter().rect_filled(text_rect.expand(4.0), 4, theme::BACKGROUND);
    ui.painter().galley(text_rect.min, galley, color);
}

/// Paints a numbered tag on the bottom edge for each pass that computes the node, as far as they fit.
fn paint_pass_tags(
    ui: &Ui,
    context: &CanvasContext,
    pass_nodes: &[BTreeSet<String>],
    node: &NodeView,
    node_rect: Rect,
) {
    if pass_nodes.is_empty() {
        return;
    }
    let path = build_node_path(context.session.get_scope_path(), &node.name).join("/");
    let tag_size = (15.0 / context.zoom).clamp(16.0, 36.0);
    let max_tag_count = (node_rect.width() / tag_size) as usize - 1;
    let pass_indices = (0..pass_nodes.len()).filter(|&index| pass_nodes[index].contains(&path));
    let mut center = node_rect.left_bottom();
    for pass_index in pass_indices.take(max_tag_count) {
        center.x += tag_size;
        let tag = Rect::from_center_size(center, vec2(tag_size - 1.0, tag_size));
        ui.painter().rect_filled(tag, 4, theme::get_pass_color(pass_index));
        let style = LabelStyle { font_size: 0.72 * tag_size, color: theme::BACKGROUND, max_width: tag_size };
        paint_label(ui, center, Align2::CENTER_CENTER, &(pass_index + 1).to_string(), style);
    }
}
