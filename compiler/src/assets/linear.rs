//! The alpha of float images: EXR files hold premultiplied linear light, and wires hold straight alpha.

use image::DynamicImage;

/// The alpha of a pixel that emits light and covers nothing, as fire and glows do in an EXR file.
///
/// Straight alpha cannot hold such a pixel at 0. This value is exact as a half float, and rounds to 0 in 8 bits.
const EMISSIVE_ALPHA: f32 = 1.0 / 1024.0;

/// Returns whether the samples of `image` are floats, which hold linear light.
pub fn is_float(image: &DynamicImage) -> bool {
    matches!(image, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_))
}

/// Converts to straight alpha, in such a way that color times alpha keeps its value.
#[cfg(feature = "decoders")]
pub(super) fn unpremultiply([red, green, blue, alpha]: [f32; 4]) -> [f32; 4] {
    let magnitude = red.abs().max(green.abs()).max(blue.abs());
    if magnitude == 0.0 {
        return [red, green, blue, alpha];
    }
    let is_emissive = alpha < EMISSIVE_ALPHA && magnitude > alpha * half::f16::MAX.to_f32();
    let alpha = if is_emissive { EMISSIVE_ALPHA } else { alpha };
    [red / alpha, green / alpha, blue / alpha, alpha]
}

/// The inverse of `unpremultiply`.
pub(super) fn premultiply([red, green, blue, alpha]: [f32; 4]) -> [f32; 4] {
    [red * alpha, green * alpha, blue * alpha, if alpha == EMISSIVE_ALPHA { 0.0 } else { alpha }]
}
