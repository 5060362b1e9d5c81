//! What the gradient and curve editors share: a click adds a point, a drag moves one, and a right click removes one.

use effuse::library::Port;
use effuse::{Type, limits};
use egui::{Color32, Pos2, Rect, Response, Sense, Stroke, Ui, Vec2};
use serde_json::Value;

use super::number::{show_number_field, to_json_number};
use crate::view::theme;

/// The elements of a point's JSON array. The discriminant is the element's index.
#[derive(Clone, Copy, Debug)]
pub enum PointField {
    Position = 0,
    /// A color in a gradient, and a number in a curve.
    Value = 1,
    /// Optional, and only in a curve.
    Easing = 2,
}

/// How one point is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Handle {
    pub center: Pos2,
    pub fill: Color32,
}

/// The points of a gradient or a curve. They stay JSON, so that the parts that are not edited keep their form.
#[derive(Debug)]
pub struct ControlPoints {
    /// In the order of the file. Never empty.
    points: Vec<Value>,
    selected_index: usize,
    /// The key under which egui stores `selected_index` between frames.
    id: egui::Id,
}

impl ControlPoints {
    /// Returns `None` unless `literal` is a non-empty array of points. `label` identifies the editor within `ui`.
    pub fn parse(ui: &Ui, label: &str, literal: &Value) -> Option<Self> {
        let points = literal.as_array()?;
        let is_point = |point: &Value| {
            point[PointField::Position as usize].is_number()
                && Type::parse_numbers(&point[PointField::Value as usize]).is_some()
        };
        if points.is_empty() || !points.iter().all(is_point) {
            return None;
        }
        let id = ui.id().with(label);
        let selected_index = ui.data(|data| data.get_temp(id)).unwrap_or(0).min(points.len() - 1);
        Some(Self { points: points.clone(), selected_index, id })
    }

    pub fn get_count(&self) -> usize {
        self.points.len()
    }

    pub fn get_selected_index(&self) -> usize {
        self.selected_index
    }

    /// Returns null for a missing field.
    pub fn get_field(&self, index: usize, field: PointField) -> &Value {
        &self.points[index][field as usize]
    }

    /// Returns 0 for a field that is not a number.
    pub fn get_number(&self, index: usize, field: PointField) -> f64 {
        self.get_field(index, field).as_f64().unwrap_or(0.0)
    }

    /// Returns the indices of the points in order of position.
    pub fn sort_indices(&self) -> Vec<usize> {
        let get_position = |index| self.get_number(index, PointField::Position);
        let mut indices: Vec<usize> = (0..self.points.len()).collect();
        indices.sort_by(|&first, &second| get_position(first).total_cmp(&get_position(second)));
        indices
    }

    pub fn set_selected_field(&mut self, field: PointField, value: Value) {
        let Value::Array(fields) = &mut self.points[self.selected_index] else { return };
        match fields.get_mut(field as usize) {
            Some(existing) => *existing = value,
            None => fields.push(value),
        }
    }

    /// Sets a field of the selected point to a dragged `coordinate`, rounded to keep the file readable.
    pub fn set_selected_coordinate(&mut self, field: PointField, coordinate: f32) {
        self.set_selected_field(field, to_json_number(egui::emath::round_to_decimals(coordinate.into(), 3)));
    }

    /// Draws one of `handles` for each point, and selects, adds or removes points as the user requests.
    ///
    /// Returns the position in `area` to which the selected point has been dragged, or at which it has been added.
    pub fn show_handles(&mut self, ui: &Ui, area: &Response, handles: &[Handle]) -> Option<Pos2> {
        let mut new_position = None;
        let mut removed_index = None;
        for (index, handle) in handles.iter().enumerate() {
            let hit_rect = Rect::from_center_size(handle.center, Vec2::splat(14.0));
            let response = ui.interact(hit_rect, self.id.with(index), Sense::click_and_drag());
            let outline_color = if index == self.selected_index { theme::ACCENT } else { theme::TEXT };
            ui.painter().circle(handle.center, 5.0, handle.fill, Stroke::new(2.0, outline_color));
            if response.is_pointer_button_down_on() {
                self.selected_index = index;
            }
            if response.dragged() {
                new_position = response.interact_pointer_pos();
            }
            if response.secondary_clicked() && handles.len() > 1 {
                removed_index = Some(index);
            }
        }
        if area.clicked() && self.points.len() < limits::MAX_STOP_COUNT {
            self.points.push(self.points[self.selected_index].clone());
            self.selected_index = self.points.len() - 1;
            new_position = area.interact_pointer_pos();
        }
        if let Some(index) = removed_index {
            self.points.remove(index);
            self.selected_index = self.selected_index.min(self.points.len() - 1);
        }
        ui.data_mut(|data| data.insert_temp(self.id, self.selected_index));
        new_position.map(|position| area.rect.clamp(position))
    }

    /// Shows a number field for `field` of the selected point.
    pub fn show_selected_number(&mut self, ui: &mut Ui, label: &str, field: PointField) {
        let current = self.get_number(self.selected_index, field);
        if let Some(number) = show_number_field(ui, label, &Port::new("", Type::Float), current, 48.0) {
            self.set_selected_field(field, to_json_number(number));
        }
    }

    /// Returns the points as a literal, if it differs from `original`.
    pub fn into_changed_literal(self, original: &Value) -> Option<Value> {
        let literal = Value::from(self.points);
        if literal == *original { None } else { Some(literal) }
    }
}
