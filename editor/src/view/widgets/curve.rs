//! The editor for a curve.

use effuse::edit::EASINGS;
use egui::emath::RectTransform;
use egui::epaint::CubicBezierShape;
use egui::{Color32, Pos2, Rect, Sense, Stroke, Ui, pos2, vec2};
use serde_json::Value;

use super::control_points::{ControlPoints, Handle, PointField};
use super::popup::{EditorSize, show_editor_popup};
use crate::view::theme;

const DEFAULT_EASING: &str = "linear";

pub fn show_curve_editor(ui: &mut Ui, label: &str, current: &Value, size: EditorSize) -> Option<Value> {
    let mut points = ControlPoints::parse(ui, label, current)?;
    let (height, padding) = match size {
        EditorSize::Compact => (16.0, 2.0),
        EditorSize::Full => (130.0, 8.0),
    };
    let response = ui.vertical(|ui| {
        let plot = ui.allocate_response(vec2(ui.available_width(), height), Sense::click());
        let coordinates: Vec<Pos2> = (0..points.get_count()).map(|index| get_coordinates(&points, index)).collect();
        let domain = Rect::from_points(&coordinates).union(Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)));
        let inner_rect = plot.rect.shrink(padding);
        // The curve's y axis points up.
        let to_screen =
            RectTransform::from_to(domain, Rect::from_min_max(inner_rect.left_bottom(), inner_rect.right_top()));
        let handles: Vec<Handle> =
            coordinates.iter().map(|&point| Handle { center: to_screen * point, fill: theme::BACKGROUND }).collect();

        ui.painter().rect_filled(plot.rect, 4, theme::BACKGROUND);
        for &[start, end] in points.sort_indices().array_windows() {
            ui.painter().add(create_segment(handles[start].center, handles[end].center, get_easing(&points, start)));
        }
        if size == EditorSize::Compact {
            return show_editor_popup(ui, &plot, |ui| show_curve_editor(ui, label, current, EditorSize::Full));
        }

        if let Some(pointer) = points.show_handles(ui, &plot, &handles) {
            let point = domain.clamp(to_screen.inverse() * pointer);
            points.set_selected_coordinate(PointField::Position, point.x);
            points.set_selected_coordinate(PointField::Value, point.y);
        }
        ui.horizontal(|ui| show_selected_point(ui, &mut points));
        points.into_changed_literal(current)
    });
    response.inner
}

fn show_selected_point(ui: &mut Ui, points: &mut ControlPoints) {
    points.show_selected_number(ui, "position", PointField::Position);
    points.show_selected_number(ui, "value", PointField::Value);
    let current_easing = get_easing(points, points.get_selected_index());
    let combo_box = egui::ComboBox::from_id_salt("easing").width(ui.available_width()).selected_text(current_easing);
    combo_box.show_ui(ui, |ui| {
        for easing in EASINGS {
            if ui.selectable_label(easing == current_easing, easing).clicked() {
                points.set_selected_field(PointField::Easing, easing.into());
            }
        }
    });
}

fn get_coordinates(points: &ControlPoints, index: usize) -> Pos2 {
    pos2(points.get_number(index, PointField::Position) as f32, points.get_number(index, PointField::Value) as f32)
}

fn get_easing(points: &ControlPoints, index: usize) -> &'static str {
    let field = points.get_field(index, PointField::Easing);
    EASINGS.into_iter().find(|easing| field == easing).unwrap_or(DEFAULT_EASING)
}

/// Returns a cubic Bézier curve that approximates `easing` from `start` to `end`.
fn create_segment(start: Pos2, end: Pos2, easing: &str) -> CubicBezierShape {
    let end = if easing == "hold" { pos2(end.x, start.y) } else { end };
    // The heights of the control points at one third and two thirds of the width, as fractions of the total rise.
    let [first_height, second_height] = match easing {
        "smooth" => [0.0, 1.0],
        "ease_in" => [0.0, 0.0],
        "ease_out" => [1.0, 1.0],
        "ease_in_out" => [-0.15, 1.15],
        _ => [1.0 / 3.0, 2.0 / 3.0],
    };
    let first_control = start + (end - start) * vec2(1.0 / 3.0, first_height);
    let second_control = start + (end - start) * vec2(2.0 / 3.0, second_height);
    let stroke = Stroke::new(1.5, theme::ACCENT);
    CubicBezierShape::from_points_stroke(
        [start, first_control, second_control, end],
        false,
        Color32::TRANSPARENT,
        stroke,
    )
}
