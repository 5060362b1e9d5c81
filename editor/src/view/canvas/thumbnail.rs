//! The thumbnail of a node's output.

use effuse::Type;
use egui::{Align2, Rect, Ui, pos2, vec2};

use super::context::{CanvasContext, DetailLevel};
use super::text::{LabelStyle, paint_label};
use crate::render::{NodeThumbnails, Thumbnail};
use crate::view::graph_view::OutputKey;
use crate::view::metrics::THUMBNAIL_SIZE;
use crate::view::theme;

/// At or below this zoom, thumbnails are too small to be worth rendering.
const MIN_THUMBNAIL_ZOOM: f32 = 0.12;
const CORNER_RADIUS: u8 = 4;

/// Requests the thumbnail of `output`, and draws the latest one in `rect`.
pub fn show_thumbnail(
    ui: &Ui,
    context: &CanvasContext,
    thumbnails: &mut NodeThumbnails,
    output: OutputKey,
    rect: Rect,
) {
    ui.painter().rect_filled(rect, CORNER_RADIUS, theme::BACKGROUND);
    if context.zoom <= MIN_THUMBNAIL_ZOOM {
        return;
    }
    let Some(wire) = context.graph_view.create_wire(output) else { return };
    let ty = context.graph_view[output].ty;
    match thumbnails.request_thumbnail(context.session.create_probe(wire)) {
        Some(Thumbnail::Image(texture)) => {
            // The image is cropped to the aspect ratio of `rect`.
            let scale = rect.size() / THUMBNAIL_SIZE;
            let uv_rect = Rect::from_center_size(pos2(0.5, 0.5), scale / scale.max_elem());
            egui::Image::new(texture).uv(uv_rect).corner_radius(CORNER_RADIUS).paint_at(ui, rect);
        }
        Some(Thumbnail::Constant(_, color)) if ty == Type::Color => {
            ui.painter().rect_filled(rect, CORNER_RADIUS, *color);
        }
        Some(Thumbnail::Constant(components, _)) => {
            let max_line_height = if DetailLevel::from_zoom(context.zoom) == DetailLevel::Full { 16.0 } else { 32.0 };
            paint_components(ui, &components[..ty.get_width().unwrap_or(1)], rect, max_line_height);
        }
        None => {}
    }
}

/// Paints one number per line, centered in `rect`.
fn paint_components(ui: &Ui, components: &[f32], rect: Rect, max_line_height: f32) {
    let line_count = components.len() as f32;
    let line_height = (rect.height() / line_count).min(max_line_height).floor();
    let style = LabelStyle { font_size: 0.85 * line_height, color: theme::WEAK_TEXT, max_width: rect.width() };
    for (index, &component) in components.iter().enumerate() {
        let position = rect.center() + vec2(0.0, line_height * (index as f32 + 0.5 - line_count / 2.0));
        // Adding zero converts -0 to 0.
        let rounded = egui::emath::round_to_decimals(component.into(), 3) + 0.0;
        paint_label(ui, position, Align2::CENTER_CENTER, &rounded.to_string(), style);
    }
}
