//! Text on the canvas.

use egui::emath::TSTransform;
use egui::epaint::TextShape;
use egui::layers::ShapeIdx;
use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, LayerId, Pos2, Rect, Shape, Ui};

/// The appearance of a single line of text.
#[derive(Clone, Copy, Debug)]
pub struct LabelStyle {
    pub font_size: f32,
    pub color: Color32,
    /// Longer text is truncated with an ellipsis.
    pub max_width: f32,
}

/// Paints `text` with its `anchor` at `position`, and returns its bounding box.
pub fn paint_label(ui: &Ui, position: Pos2, anchor: Align2, text: &str, style: LabelStyle) -> Rect {
    let mut job = LayoutJob::simple_singleline(text.into(), FontId::proportional(style.font_size), style.color);
    job.wrap = TextWrapping::truncate_at_width(style.max_width.max(1.0));
    let galley = ui.painter().layout_job(job);
    let rect = anchor.anchor_size(position, galley.size());
    ui.painter().galley(rect.min, galley, style.color);
    rect
}

/// Lays out the text in `layer` again at its size on the screen. egui would scale the glyph bitmaps, which blurs them.
pub fn rasterize_text_at_zoom(ctx: &egui::Context, layer: LayerId, zoom: f32) {
    for (index, text) in collect_unfocused_text(ctx, layer) {
        let job = scale_layout_job(&text, zoom);
        let galley = ctx.fonts_mut(|fonts| fonts.layout_job(job));
        let mut scaled_text = TextShape { galley, pos: Pos2::ZERO, ..text };
        scaled_text.transform(TSTransform::new(text.pos.to_vec2(), zoom.recip()));
        ctx.graphics_mut(|graphics| {
            graphics.entry(layer).mutate_shape(index, |clipped| clipped.shape = scaled_text.into());
        });
    }
}

/// Excludes the focused text field, whose selection highlight is part of its glyph mesh and would be lost.
fn collect_unfocused_text(ctx: &egui::Context, layer: LayerId) -> Vec<(ShapeIdx, TextShape)> {
    let focused_id = ctx.memory(|memory| memory.focused());
    let focused_rect = focused_id.and_then(|id| ctx.read_response(id)).map(|response| response.rect);
    let mut texts = Vec::new();
    ctx.graphics(|graphics| {
        let Some(paint_list) = graphics.get(layer) else { return };
        for (index, clipped) in paint_list.all_entries().enumerate() {
            if let Shape::Text(text) = &clipped.shape
                && !focused_rect.is_some_and(|rect| rect.intersects(text.visual_bounding_rect()))
            {
                texts.push((ShapeIdx(index), text.clone()));
            }
        }
    });
    texts
}

fn scale_layout_job(text: &TextShape, zoom: f32) -> LayoutJob {
    let mut job = LayoutJob::clone(&text.galley.job);
    // Glyph widths round differently at each size, which must not truncate or wrap a line that fits.
    let fits_one_row = !text.galley.elided && text.galley.rows.len() == 1;
    job.wrap.max_width *= if fits_one_row { f32::INFINITY } else { zoom };
    job.first_row_min_height *= zoom;
    for section in &mut job.sections {
        section.format.font_id.size *= zoom;
        section.format.line_height = section.format.line_height.map(|height| height * zoom);
    }
    job
}
