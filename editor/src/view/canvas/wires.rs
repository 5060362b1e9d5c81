//! Drawing the links of the graph view as wires.

use egui::epaint::CubicBezierShape;
use egui::{Pos2, Rect, Shape, Stroke};

use super::context::CanvasContext;
use crate::view::graph_view::{Geometry, Link};
use crate::view::theme;

/// A wire whose nodes are farther apart than this crosses many others, so it is dimmed.
const LONG_FORWARD_DISTANCE: f32 = 750.0;
/// The same limit for a wire that runs from right to left.
const LONG_BACKWARD_DISTANCE: f32 = 450.0;

/// Returns the shapes of the wires that intersect `clip_rect`.
///
/// `splice_link` is the link into which the dragged node would be inserted, which is highlighted.
pub fn build_wire_shapes(
    context: &CanvasContext,
    geometry: &Geometry,
    clip_rect: Rect,
    splice_link: Option<Link>,
) -> Vec<Shape> {
    let detached_link = context.wire_drag.and_then(|drag| drag.get_detached_link());
    let mut shapes = Vec::new();
    for (key, link) in context.graph_view.iter_links() {
        if Some(key) == detached_link {
            continue;
        }
        let Some(points) = flatten_curve(&geometry.create_link_curve(link, Stroke::NONE), clip_rect, context.zoom)
        else {
            continue;
        };
        if Some(link) == splice_link {
            shapes.push(Shape::line(points, Stroke::new(5.0, theme::ACCENT)));
        } else if let Some(stroke) = get_wire_stroke(context, geometry, link) {
            shapes.push(Shape::line(points, stroke));
        }
    }
    shapes
}

/// Returns `None` for a wire that is hidden.
fn get_wire_stroke(context: &CanvasContext, geometry: &Geometry, link: Link) -> Option<Stroke> {
    let view = context.graph_view;
    let source = &view[link.source];
    let target = &view[link.target];
    let selection = context.session.get_selection();
    let opacity = if selection.contains(&view[source.node].name) || selection.contains(&view[target.node].name) {
        1.0
    } else if view[source.node].is_parameters_node() {
        // An input's row names its parameter, so the wire is redundant.
        return None;
    } else {
        let displacement = geometry.get_node_position(target.node) - geometry.get_node_position(source.node);
        let long_distance = if displacement.x < 0.0 { LONG_BACKWARD_DISTANCE } else { LONG_FORWARD_DISTANCE };
        if displacement.length() > long_distance { 0.25 } else { 0.65 }
    };
    Some(Stroke::new(context.zoom.recip().max(2.0), theme::get_type_color(source.ty).gamma_multiply(opacity)))
}

/// Approximates `curve` with as few segments as look smooth at `zoom`. Returns `None` if it is outside `clip_rect`.
fn flatten_curve(curve: &CubicBezierShape, clip_rect: Rect, zoom: f32) -> Option<Vec<Pos2>> {
    let bounds = Rect::from_points(&curve.points);
    if !bounds.intersects(clip_rect) {
        return None;
    }
    let segment_count = (2.0 * (bounds.size().length() * zoom).sqrt()).clamp(2.0, 64.0) as u32;
    let points: Vec<Pos2> =
        (0..=segment_count).map(|index| curve.sample(index as f32 / segment_count as f32)).collect();
    let is_visible = points.windows(2).any(|segment| Rect::from_points(segment).intersects(clip_rect));
    is_visible.then_some(points)
}
