//! Scales an image down to the maximum texture size of a device.

use std::ops::Range;

use effuse_compiler::assets::is_float;
use glam::Vec4;
use image::{DynamicImage, Rgba, Rgba32FImage};

/// Scales `image` so that its larger dimension is `max_dimension`. If `is_color`, texels are weighted by their alpha.
pub(super) fn downscale_image(image: &DynamicImage, max_dimension: u32, is_color: bool) -> DynamicImage {
    let is_weighted = is_color && image.color().has_alpha();
    // The image crate's filters suit only integers without alpha: they offset or clamp floats, and ignore alpha.
    if !is_weighted && !is_float(image) {
        return image.thumbnail(max_dimension, max_dimension);
    }
    let larger_dimension = u64::from(image.width().max(image.height()));
    let [width, height] = [image.width(), image.height()].map(|dimension| {
        let scaled = (u64::from(dimension) * u64::from(max_dimension) + larger_dimension / 2) / larger_dimension;
        scaled.max(1) as u32
    });
    let mut result = Rgba32FImage::new(width, height);
    for (y, row) in result.enumerate_rows_mut() {
        // One strip at a time is converted, since floats take four times the memory of bytes.
        let rows = get_source_range(y, image.height(), height);
        let strip = image.crop_imm(0, rows.start, image.width(), rows.end - rows.start).into_rgba32f();
        for (x, _, pixel) in row {
            *pixel = average_columns(&strip, get_source_range(x, image.width(), width), is_weighted);
        }
    }
    let result = DynamicImage::from(result);
    let bytes_per_channel = image.color().bytes_per_pixel() / image.color().channel_count();
    match bytes_per_channel {
        1 => result.into_rgba8().into(),
        2 => result.into_rgba16().into(),
        _ => result,
    }
}

/// Returns the source texels that the result's texel `index` covers, along one axis.
fn get_source_range(index: u32, source_length: u32, result_length: u32) -> Range<u32> {
    let get_edge = |edge: u32| (u64::from(edge) * u64::from(source_length) / u64::from(result_length)) as u32;
    get_edge(index)..get_edge(index + 1)
}

/// Returns the mean of `columns` of `strip`. If `is_weighted`, colors are premultiplied while they are summed.
fn average_columns(strip: &Rgba32FImage, columns: Range<u32>, is_weighted: bool) -> Rgba<f32> {
    let mut sum = Vec4::ZERO;
    for y in 0..strip.height() {
        for x in columns.clone() {
            let texel = Vec4::from_array(strip[(x, y)].0);
            sum += if is_weighted { (texel.truncate() * texel.w).extend(texel.w) } else { texel };
        }
    }
    let mut mean = sum / (columns.len() as f32 * strip.height() as f32);
    if is_weighted && mean.w != 0.0 {
        mean = (mean.truncate() / mean.w).extend(mean.w);
    }
    Rgba(mean.to_array())
}
