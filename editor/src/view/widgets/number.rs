//! The editor for one number.

use effuse::Type;
use effuse::library::Port;
use egui::{PointerButton, Rect, Ui, WidgetInfo, vec2};
use serde_json::Value;

use crate::view::theme;

/// The drag distance from one end of a port's range to the other, in points.
const RANGE_DRAG_DISTANCE: f64 = 200.0;
pub const FIELD_HEIGHT: f32 = 18.0;

/// Shows a field in which `current` can be dragged or typed. `label` names it for assistive technology.
pub fn show_number_field(ui: &mut Ui, label: &str, port: &Port, current: f64, width: f32) -> Option<f64> {
    let is_integer = port.ty == Type::Int;
    let span = port.range.map_or(current.abs().max(2.0), |[min, max]| max - min);
    let drag_decimal_count = if is_integer { 0 } else { (3.0 - span.log10()).clamp(1.0, 8.0) as usize };
    let shown_decimal_count = drag_decimal_count.max(if width > 60.0 { 4 } else { 2 });

    let mut number = current;
    let mut field = egui::DragValue::new(&mut number)
        .speed(span / RANGE_DRAG_DISTANCE)
        .custom_formatter(|number, _| format_number(number, shown_decimal_count))
        .update_while_editing(false);
    if is_integer {
        field = field.max_decimals(0);
    }
    ui.spacing_mut().interact_size.x = width;
    ui.spacing_mut().button_padding = vec2(2.0, 1.0);
    let response = ui.add_sized([width, FIELD_HEIGHT], field);
    response.widget_info(|| WidgetInfo { label: Some(label.into()), ..WidgetInfo::drag_value(true, number) });

    if let Some([min, max]) = port.range {
        // A drag stops at the ends of the range, except for a generic operand. A typed value is never clamped.
        if response.dragged() && port.ty != Type::Any && (min..=max).contains(&current) {
            number = number.clamp(min, max);
        }
        paint_range_bar(ui, response.rect, ((number - min) / span).clamp(0.0, 1.0) as f32);
    }
    if response.changed() && (response.dragged() || is_integer) {
        number = egui::emath::round_to_decimals(number, drag_decimal_count);
    }

    // On losing focus the field parses the text that it displayed, which may have fewer digits than `current`.
    let is_reparsed = !response.dragged() && format_number(current, shown_decimal_count).parse() == Ok(number);
    // The other buttons pan the canvas, wherever they are pressed.
    let is_panning = response.dragged() && !response.dragged_by(PointerButton::Primary);
    if is_reparsed || is_panning || !number.is_finite() || number == current { None } else { Some(number) }
}

/// Formats `number` without trailing zeros. Small numbers get more than `decimal_count` decimals.
fn format_number(number: f64, decimal_count: usize) -> String {
    if number != 0.0 && !(1e-5..1e9).contains(&number.abs()) {
        return format!("{number:.2e}");
    }
    let precision = if number.abs() < 0.01 { 6 } else { decimal_count };
    format!("{number:.precision$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// Underlines `fraction` of the width of `field_rect`.
fn paint_range_bar(ui: &Ui, field_rect: Rect, fraction: f32) {
    let size = vec2((field_rect.width() - 4.0) * fraction, 1.5);
    let bar = Rect::from_min_size(field_rect.left_bottom() + vec2(2.0, -2.0), size);
    ui.painter().rect_filled(bar, 0, theme::ACCENT.gamma_multiply(0.7));
}

/// Converts `number` to JSON. An integer gets no fraction, as in a file, so that retyping a value is not a change.
pub fn to_json_number(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 1e15 { (number as i64).into() } else { number.into() }
}
