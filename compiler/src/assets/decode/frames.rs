//! The frames of animated GIF, PNG and WebP files.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use image::codecs::gif::GifDecoder;
use image::codecs::webp::WebPDecoder;
use image::metadata::Orientation;
use image::{AnimationDecoder, DynamicImage, ImageFormat, Rgba};

use super::png::ApngFrames;
use super::{DecodeResult, Metadata, open_decoder, png};
use crate::assets::animation::{Animation, AnimationFrame, FrameIterator};
use crate::assets::transfer::linear_to_srgb;
use crate::error::Result;

/// What browsers and ffmpeg substitute for a delay that is too short to be meant.
const DEFAULT_DELAY_SECONDS: f64 = 0.1;

/// The frames as stored.
type RawFrames = Box<dyn Iterator<Item = DecodeResult<AnimationFrame>>>;

pub(super) fn is_animated(bytes: &[u8], format: ImageFormat) -> DecodeResult<bool> {
    Ok(match format {
        ImageFormat::Gif => count_gif_frames(bytes)? > 1,
        ImageFormat::Png => png::is_animated(bytes)?,
        ImageFormat::WebP => WebPDecoder::new(Cursor::new(bytes))?.has_animation(),
        _ => false,
    })
}

/// Walks all blocks without decompressing them, which also detects truncation.
fn count_gif_frames(bytes: &[u8]) -> DecodeResult<usize> {
    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    let mut decoder = options.read_info(bytes)?;
    let mut frame_count = 0;
    while decoder.next_frame_info()?.is_some() {
        frame_count += 1;
    }
    Ok(frame_count)
}

pub(super) fn open_animation(bytes: Vec<u8>, format: ImageFormat, path: &Path, is_data: bool) -> Result<Animation> {
    let (decoder, metadata) = open_decoder(&bytes, format).map_err(|error| error.with_path(path))?;
    let (width, height) = decoder.dimensions();
    drop(decoder);
    let is_transposed = matches!(
        metadata.orientation,
        Orientation::Rotate90 | Orientation::Rotate270 | Orientation::Rotate90FlipH | Orientation::Rotate270FlipH
    );
    let size = if is_transposed { [height, width] } else { [width, height] };
    let bytes: Arc<[u8]> = bytes.into();
    let shared = Arc::new((metadata, path.to_owned()));
    Ok(Animation::new(path, size, move || -> Result<FrameIterator> {
        let shared = Arc::clone(&shared);
        let frames = open_frames(Arc::clone(&bytes), format).map_err(|error| error.with_path(&shared.1))?;
        Ok(Box::new(frames.map(move |frame| {
            let (metadata, path) = &*shared;
            let converted = frame.and_then(|frame| convert_frame(frame, format, metadata, is_data));
            converted.map_err(|error| error.with_path(path))
        })))
    }))
}

fn open_frames(bytes: Arc<[u8]>, format: ImageFormat) -> DecodeResult<RawFrames> {
    let source = Cursor::new(bytes);
    let frames = match format {
        ImageFormat::Png => return Ok(Box::new(ApngFrames::new(source)?)),
        ImageFormat::Gif => GifDecoder::new(source)?.into_frames(),
        _ => WebPDecoder::new(source)?.into_frames(),
    };
    Ok(Box::new(frames.map(|frame| {
        let frame = frame?;
        let (numerator, denominator) = frame.delay().numer_denom_ms();
        let delay_seconds = f64::from(numerator) / f64::from(denominator) / 1000.0;
        Ok(AnimationFrame { pixels: frame.into_buffer(), delay_seconds })
    })))
}

fn convert_frame(
    frame: AnimationFrame,
    format: ImageFormat,
    metadata: &Metadata,
    is_data: bool,
) -> DecodeResult<AnimationFrame> {
    let mut pixels = metadata.apply(frame.pixels.into(), is_data)?;
    if let DynamicImage::ImageRgba32F(linear) = &mut pixels {
        for Rgba([color @ .., _]) in linear.pixels_mut() {
            *color = color.map(linear_to_srgb);
        }
    }
    // GIF counts in hundredths of a second, and old files use both 0 and 1 for "no delay".
    let max_unset_delay = if format == ImageFormat::Gif { 0.015 } else { 0.0 };
    let delay_seconds = if frame.delay_seconds > max_unset_delay { frame.delay_seconds } else { DEFAULT_DELAY_SECONDS };
    Ok(AnimationFrame { pixels: pixels.into_rgba8(), delay_seconds })
}
