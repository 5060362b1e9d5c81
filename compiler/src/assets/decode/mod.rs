//! Image files to pixels.
//!
//! Each format's module returns the samples as stored, with a [`SourceColor`] that says what they mean. [`color`]
//! converts them to straight alpha and sRGB primaries: sRGB-encoded for integers, and linear for floats.

mod color;
mod exr;
mod frames;
mod jpeg;
mod png;
mod tiff;

use std::io::Cursor;
use std::path::Path;

use image::codecs::hdr::HdrDecoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use self::color::SourceColor;
use super::media::Media;
use crate::error::{Error, ErrorSource, Result};
use crate::limits;

/// Why a file could not be decoded.
enum DecodeError {
    /// A codec's error.
    Codec(ErrorSource),
    /// A complete message of our own.
    Rejected(String),
}

type DecodeResult<T> = Result<T, DecodeError>;

/// Explains a codec's error to the user, and keeps it as the source.
#[derive(Debug, thiserror::Error)]
#[error("the image is truncated, corrupt or of an unsupported variant: {}", .0.to_string().trim())]
struct CorruptImageError(#[source] ErrorSource);

impl<E: std::error::Error + Send + Sync + 'static> From<E> for DecodeError {
    fn from(error: E) -> Self {
        Self::Codec(error.into())
    }
}

impl DecodeError {
    fn create_truncated() -> Self {
        Self::Rejected("the file is truncated; copy or export it again".into())
    }

    fn with_path(self, path: &Path) -> Error {
        match self {
            Self::Codec(source) => Error::file(path, CorruptImageError(source)),
            Self::Rejected(message) => Error::file(path, message),
        }
    }
}

/// What a file says about the meaning of its samples.
struct Metadata {
    color: SourceColor,
    orientation: Orientation,
}

impl Metadata {
    /// Turns `pixels` upright, and converts their color unless `is_data`.
    fn apply(&self, pixels: DynamicImage, is_data: bool) -> DecodeResult<DynamicImage> {
        let mut pixels = if is_data { pixels } else { self.color.convert(pixels)? };
        pixels.apply_orientation(self.orientation);
        Ok(pixels)
    }
}

/// Decodes a single image, or opens an animation. `path` is for messages, and for formats with no signature.
pub(super) fn decode_media(bytes: Vec<u8>, path: &Path, is_data: bool) -> Result<Media> {
    let format = detect_format(&bytes, path)?;
    if frames::is_animated(&bytes, format).map_err(|error| error.with_path(path))? {
        return frames::open_animation(bytes, format, path, is_data).map(Media::Animation);
    }
    decode_single_frame(&bytes, format, is_data).map(Media::Image).map_err(|error| error.with_path(path))
}

/// Decodes an image of any supported format, or the first frame of an animation, upright and with its color profile
/// applied. `path` is for messages, and names the format if the file has no signature.
///
/// The result has straight alpha. Integer samples are sRGB, and float samples are linear.
pub fn decode_image(bytes: &[u8], path: &Path) -> Result<DynamicImage> {
    decode_single_frame(bytes, detect_format(bytes, path)?, false).map_err(|error| error.with_path(path))
}

/// Returns the format of a file that passes [`check_complete`]. Its signature counts before its extension.
fn detect_format(bytes: &[u8], path: &Path) -> Result<ImageFormat> {
    use ImageFormat::{Bmp, Gif, Hdr, Jpeg, OpenExr, Png, Tga, Tiff, WebP};
    // TGA has no signature, and `guess_format` knows neither BigTIFF's nor the `#?RGBE` of some HDR files.
    let named_format = ImageFormat::from_path(path).ok().filter(|format| matches!(format, Tga | Tiff | Hdr));
    let format = image::guess_format(bytes)
        .ok()
        .filter(|format| matches!(format, Bmp | Gif | Hdr | Jpeg | OpenExr | Png | Tiff | WebP))
        .or(named_format)
        .ok_or_else(|| {
            let formats = "PNG, JPEG, WebP, GIF, TIFF, BMP, TGA, EXR or HDR";
            Error::file(path, format!("the file is not an image in a supported format; use {formats}"))
        })?;
    check_complete(bytes, format).map_err(|error| error.with_path(path))?;
    Ok(format)
}

/// Detects truncation in the formats whose decoders may stop before the end of the file.
fn check_complete(bytes: &[u8], format: ImageFormat) -> DecodeResult<()> {
    const PNG_END_CHUNK: &[u8] = b"\0\0\0\0IEND\xae\x42\x60\x82";
    let is_complete = match format {
        ImageFormat::Png => bytes.windows(PNG_END_CHUNK.len()).rev().any(|window| window == PNG_END_CHUNK),
        ImageFormat::WebP => match bytes {
            [_, _, _, _, a, b, c, d, content @ ..] => u32::from_le_bytes([*a, *b, *c, *d]) as usize <= content.len(),
            _ => false,
        },
        _ => true,
    };
    if is_complete { Ok(()) } else { Err(DecodeError::create_truncated()) }
}

fn decode_single_frame(bytes: &[u8], format: ImageFormat, is_data: bool) -> DecodeResult<DynamicImage> {
    let (pixels, metadata) = match format {
        ImageFormat::Jpeg => jpeg::decode_jpeg(bytes)?,
        ImageFormat::OpenExr => exr::decode_exr(bytes)?,
        ImageFormat::Tiff => tiff::decode_tiff(bytes)?,
        _ => {
            let (decoder, metadata) = open_decoder(bytes, format)?;
            let mut pixels = DynamicImage::from_decoder(decoder)?;
            if format == ImageFormat::Tga && has_tga_padding(bytes, &pixels) {
                pixels = pixels.into_rgb8().into();
            }
            (pixels, metadata)
        }
    };
    metadata.apply(pixels, is_data)
}

/// Opens a format for which the image crate's decoder suffices.
fn open_decoder(bytes: &[u8], format: ImageFormat) -> DecodeResult<(Box<dyn ImageDecoder + '_>, Metadata)> {
    let mut decoder: Box<dyn ImageDecoder> = if format == ImageFormat::Hdr {
        Box::new(HdrDecoder::new_nonstrict(bytes)?)
    } else {
        let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
        reader.no_limits();
        Box::new(reader.into_decoder()?)
    };
    let (width, height) = decoder.dimensions();
    check_size(width as usize, height as usize)?;
    let color = match format {
        ImageFormat::Png => png::read_source_color(bytes)?,
        _ => SourceColor::from_icc(decoder.icc_profile()?.as_deref()),
    };
    let orientation = decoder.orientation()?;
    Ok((decoder, Metadata { color, orientation }))
}

/// Whether a TGA header declares no alpha bits and the fourth channel is all zeros, which makes it padding.
fn has_tga_padding(bytes: &[u8], pixels: &DynamicImage) -> bool {
    const DESCRIPTOR_OFFSET: usize = 17;
    bytes.get(DESCRIPTOR_OFFSET).is_some_and(|descriptor| descriptor & 0x0f == 0)
        && pixels.as_rgba8().is_some_and(|rgba| rgba.pixels().all(|pixel| pixel[3] == 0))
}

/// Returns the size if it is within [`limits::MAX_IMAGE_PIXEL_COUNT`].
fn check_size(width: usize, height: usize) -> DecodeResult<[u32; 2]> {
    let limit = limits::MAX_IMAGE_PIXEL_COUNT;
    match (width as u64).saturating_mul(height as u64) {
        0 => Err(DecodeError::Rejected(format!("the image is {width}x{height}, so it has no pixels"))),
        pixel_count if pixel_count > limit => {
            Err(DecodeError::Rejected(format!("{width}x{height} is over the limit of {limit} pixels; scale it down")))
        }
        _ => Ok([width as u32, height as u32]),
    }
}

/// Wraps interleaved samples whose count a file's header has promised.
fn create_image<P: image::Pixel>([width, height]: [u32; 2], samples: Vec<P::Subpixel>) -> DecodeResult<DynamicImage>
where
    DynamicImage: From<image::ImageBuffer<P, Vec<P::Subpixel>>>,
{
    let buffer = image::ImageBuffer::<P, _>::from_raw(width, height, samples);
    buffer.map(DynamicImage::from).ok_or_else(DecodeError::create_truncated)
}
