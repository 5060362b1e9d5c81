//! Encodes images as files.

use std::io::Cursor;
use std::path::Path;

use image::metadata::CicpTransferCharacteristics;
use image::{DynamicImage, ImageFormat, Rgba32FImage};

use super::linear::premultiply;
use super::transfer::srgb_to_linear;
use crate::error::{Error, Result};

#[cfg(feature = "decoders")]
const JPEG_QUALITY: u8 = 92;

/// Encodes an image in the format that `path`'s extension names. JPEG, which has no alpha, is composited over black.
///
/// EXR holds premultiplied linear light, so the image is decoded from sRGB unless its
/// [`color_space`](DynamicImage::color_space) is linear. The frames of an effect carry their graph's.
pub fn encode_image(image: &DynamicImage, path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    let result = match get_output_format(path)? {
        #[cfg(feature = "decoders")]
        ImageFormat::Jpeg => {
            let mut opaque = image.to_rgba8();
            composite_over_black(&mut opaque);
            image::codecs::jpeg::JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY).encode_image(&opaque)
        }
        ImageFormat::OpenExr => convert_for_exr(image).write_to(&mut bytes, ImageFormat::OpenExr),
        format => image.write_to(&mut bytes, format),
    };
    result.map_err(|error| Error::file(path, error))?;
    Ok(bytes.into_inner())
}

fn convert_for_exr(image: &DynamicImage) -> Rgba32FImage {
    let is_linear = image.color_space().transfer == CicpTransferCharacteristics::Linear;
    let mut pixels = image.to_rgba32f();
    for pixel in pixels.pixels_mut() {
        let [color @ .., alpha] = pixel.0;
        let [red, green, blue] = if is_linear { color } else { color.map(srgb_to_linear) };
        pixel.0 = premultiply([red, green, blue, alpha]);
    }
    pixels
}

/// Composites 8-bit RGBA `pixels` with straight alpha over opaque black.
pub fn composite_over_black(pixels: &mut [u8]) {
    for [color @ .., alpha] in pixels.as_chunks_mut::<4>().0 {
        if *alpha != u8::MAX {
            *color = color.map(|channel| ((u16::from(channel) * u16::from(*alpha) + 127) / 255) as u8);
            *alpha = u8::MAX;
        }
    }
}

/// Returns the image format that the extension of `path` names, if [`encode_image`] writes it.
pub fn get_output_format(path: &Path) -> Result<ImageFormat> {
    match ImageFormat::from_path(path) {
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP | ImageFormat::OpenExr)) => Ok(format),
        _ => Err(Error::Argument(format!(
            "{}: the name must end in .png, .jpg, .webp, .exr, .mp4, .webm, .gif or .apng",
            path.display()
        ))),
    }
}
