//! JPEG, through the codec itself: the image crate's wrapper fills a truncated scan with gray, and discards CMYK.

use image::metadata::Orientation;
use image::{DynamicImage, Luma, Rgb, Rgba};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::color::SourceColor;
use super::{DecodeError, DecodeResult, Metadata, check_size, create_image};

pub(super) fn decode_jpeg(bytes: &[u8]) -> DecodeResult<(DynamicImage, Metadata)> {
    // Cameras write harmless irregularities into the headers, so only the scans are decoded strictly.
    let options = DecoderOptions::default().set_strict_mode(false).set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers()?;
    let (width, height) = decoder.dimensions().ok_or_else(DecodeError::create_truncated)?;
    let size = check_size(width, height)?;
    let color_space = match decoder.input_colorspace() {
        Some(ColorSpace::CMYK | ColorSpace::YCCK) => ColorSpace::CMYK,
        Some(ColorSpace::Luma) => ColorSpace::Luma,
        _ => ColorSpace::RGB,
    };
    decoder.set_options(options.set_strict_mode(true).jpeg_set_out_colorspace(color_space));
    let samples = decoder.decode()?;
    let pixels = match color_space {
        // JPEG files follow Photoshop in storing inks inverted.
        ColorSpace::CMYK => create_image::<Rgba<u8>>(size, samples.into_iter().map(|sample| !sample).collect())?,
        ColorSpace::Luma => create_image::<Luma<u8>>(size, samples)?,
        _ => create_image::<Rgb<u8>>(size, samples)?,
    };
    let is_cmyk = color_space == ColorSpace::CMYK;
    let color = SourceColor { is_cmyk, ..SourceColor::from_icc(decoder.icc_profile().as_deref()) };
    let orientation = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif));
    Ok((pixels, Metadata { color, orientation: orientation.unwrap_or(Orientation::NoTransforms) }))
}
