//! The editor for a gradient.

use effuse::Type;
use effuse::edit::format_color;
use egui::{Color32, Direction, Rect, Sense, Shape, Ui, vec2};
use serde_json::Value;

use super::color::{show_color_editor, to_rgba8};
use super::control_points::{ControlPoints, Handle, PointField};
use super::popup::{EditorSize, show_editor_popup};

/// The interval between two neighboring stops, or between a stop and an end of the bar.
struct Segment {
    left: Handle,
    right: Handle,
}

pub fn show_gradient_editor(ui: &mut Ui, label: &str, current: &Value, size: EditorSize) -> Option<Value> {
    let mut stops = ControlPoints::parse(ui, label, current)?;
    let response = ui.vertical(|ui| {
        let height = if size == EditorSize::Compact { 16.0 } else { 26.0 };
        let bar = ui.allocate_response(vec2(ui.available_width(), height), Sense::click());
        let handles: Vec<Handle> = (0..stops.get_count()).map(|index| create_handle(&stops, index, bar.rect)).collect();
        let segments = build_segments(&stops, &handles, bar.rect);
        for Segment { left, right } in &segments {
            let rect = Rect::from_x_y_ranges(left.center.x..=right.center.x, bar.rect.y_range());
            ui.painter().add(Shape::gradient_rect(rect, Direction::LeftToRight, [left.fill, right.fill]));
        }
        if size == EditorSize::Compact {
            return show_editor_popup(ui, &bar, |ui| show_gradient_editor(ui, label, current, EditorSize::Full));
        }

        if let Some(pointer) = stops.show_handles(ui, &bar, &handles) {
            stops.set_selected_coordinate(PointField::Position, (pointer.x - bar.rect.left()) / bar.rect.width());
            // A new stop takes the gradient's color at its position, so that adding it changes nothing.
            let is_new_stop = stops.get_count() > handles.len();
            if is_new_stop && let Some(color) = sample_segments(&segments, pointer.x) {
                stops.set_selected_field(PointField::Value, format_color(color.to_srgba_unmultiplied()).into());
            }
        }
        ui.horizontal(|ui| {
            stops.show_selected_number(ui, "position", PointField::Position);
            if let Some(color) = show_color_editor(ui, &get_stop_components(&stops, stops.get_selected_index())) {
                stops.set_selected_field(PointField::Value, color);
            }
        });
        stops.into_changed_literal(current)
    });
    response.inner
}

fn get_stop_components(stops: &ControlPoints, index: usize) -> Vec<f64> {
    let parsed = Type::parse_numbers(stops.get_field(index, PointField::Value));
    parsed.map(|(_, components)| components).unwrap_or_default()
}

fn create_handle(stops: &ControlPoints, index: usize, bar_rect: Rect) -> Handle {
    let fraction = stops.get_number(index, PointField::Position).clamp(0.0, 1.0) as f32;
    let [red, green, blue, alpha] = to_rgba8(&get_stop_components(stops, index));
    Handle {
        center: bar_rect.lerp_inside([fraction, 0.5]),
        fill: Color32::from_rgba_unmultiplied(red, green, blue, alpha),
    }
}

/// Returns the segments from left to right. The outermost colors extend to the ends of `bar_rect`.
fn build_segments(stops: &ControlPoints, handles: &[Handle], bar_rect: Rect) -> Vec<Segment> {
    let indices = stops.sort_indices();
    let mut segments = Vec::new();
    let mut left = Handle { center: bar_rect.left_center(), ..handles[indices[0]] };
    for index in indices {
        segments.push(Segment { left, right: handles[index] });
        left = handles[index];
    }
    segments.push(Segment { left, right: Handle { center: bar_rect.right_center(), ..left } });
    segments
}

fn sample_segments(segments: &[Segment], x: f32) -> Option<Color32> {
    let Segment { left, right } = segments.iter().find(|segment| x < segment.right.center.x)?;
    Some(left.fill.lerp_to_gamma(right.fill, (x - left.center.x) / (right.center.x - left.center.x)))
}
