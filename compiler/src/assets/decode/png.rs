//! PNG's color chunks, and the frames of APNG.

use std::io::{BufRead, Cursor, Seek};

use image::{Luma, LumaA, Rgb, Rgba, RgbaImage, imageops};
use moxcms::{
    CicpColorPrimaries, CicpProfile, ColorProfile, MatrixCoefficients, ToneReprCurve, TransferCharacteristics,
};
use png::{BlendOp, ColorType, DisposeOp};

use super::color::{SourceColor, create_rgb_profile};
use super::{DecodeError, DecodeResult, create_image};
use crate::assets::animation::AnimationFrame;
use crate::limits;

/// Reads the chunks before the image data. The reader gives 8-bit samples.
fn open_reader<R: BufRead + Seek>(source: R) -> DecodeResult<png::Reader<R>> {
    let mut decoder = png::Decoder::new_with_limits(source, png::Limits { bytes: limits::MAX_ASSET_BYTES });
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    Ok(decoder.read_info()?)
}

/// Applies the precedence of the PNG specification, third edition: cICP, iCCP, sRGB, then gAMA with cHRM.
pub(super) fn read_source_color(bytes: &[u8]) -> DecodeResult<SourceColor> {
    let reader = open_reader(Cursor::new(bytes))?;
    let info = reader.info();
    if let Some(color) = info.coding_independent_code_points.and_then(convert_code_points) {
        return Ok(color);
    }
    let mut color = SourceColor::from_icc(info.icc_profile.as_deref());
    if color.profile.is_none() && info.srgb.is_none() {
        color.profile = create_gamma_profile(info);
    }
    Ok(color)
}

/// Returns `None` for code points that are unspecified or reserved.
fn convert_code_points(code_points: png::CodingIndependentCodePoints) -> Option<SourceColor> {
    use TransferCharacteristics::{Bt601, Bt709, Bt202010bit, Bt202012bit, Srgb};
    let transfer_characteristics = match TransferCharacteristics::try_from(code_points.transfer_function).ok()? {
        // These are cameras' curves. A frame that was saved from a video is displayed as stored, like the video.
        Bt709 | Bt601 | Bt202010bit | Bt202012bit => Srgb,
        other => other,
    };
    let profile = ColorProfile::new_from_cicp(CicpProfile {
        color_primaries: CicpColorPrimaries::try_from(code_points.color_primaries).ok()?,
        transfer_characteristics,
        matrix_coefficients: MatrixCoefficients::Identity,
        full_range: true,
    });
    let is_narrow_range = !code_points.is_video_full_range_image;
    profile.is_matrix_shaper().then(|| SourceColor { profile: Some(profile), is_narrow_range, ..Default::default() })
}

/// gAMA and cHRM count only together, since many tools write a gAMA of 1 on height maps and on ordinary images alike.
/// A gamma within 5% of 1/2.2 stands for the sRGB curve.
fn create_gamma_profile(info: &png::Info) -> Option<ColorProfile> {
    let gamma = info.gama_chunk.map(png::ScaledFloat::into_value).filter(|&gamma| gamma > 0.0)?;
    let curve = if (gamma * 2.2 - 1.0).abs() < 0.05 {
        ColorProfile::new_srgb().red_trc?
    } else {
        ToneReprCurve::Parametric(vec![gamma.recip()])
    };
    let chromaticities = info
        .chrm_chunk
        .map(|chunk| [chunk.red, chunk.green, chunk.blue, chunk.white].map(|(x, y)| [x.into_value(), y.into_value()]))
        .filter(|points| points.iter().all(|&[_, y]| y > 0.0))?;
    Some(create_rgb_profile(chromaticities, curve))
}

/// Whether the file has several frames, or one besides its default image.
pub(super) fn is_animated(bytes: &[u8]) -> DecodeResult<bool> {
    let reader = open_reader(Cursor::new(bytes))?;
    let info = reader.info();
    Ok(info.animation_control.is_some_and(|control| control.num_frames > u32::from(info.frame_control.is_some())))
}

/// Composites the frames of an APNG file.
///
/// The image crate's compositor rejects 16-bit files, and restores the wrong pixels when a frame that is disposed to
/// the previous state follows one that is disposed to the background.
pub(super) struct ApngFrames<R: BufRead + Seek> {
    reader: png::Reader<R>,
    canvas: RgbaImage,
    remaining_frame_count: u32,
}

impl<R: BufRead + Seek> ApngFrames<R> {
    pub fn new(source: R) -> DecodeResult<Self> {
        let reader = open_reader(source)?;
        let info = reader.info();
        let has_default_image = info.frame_control.is_none();
        let mut frames = Self {
            canvas: RgbaImage::new(info.width, info.height),
            remaining_frame_count: info.animation_control.map_or(0, |control| control.num_frames),
            reader,
        };
        if has_default_image {
            frames.read_region()?;
        }
        Ok(frames)
    }

    /// Decodes the part of the canvas that the next frame covers.
    fn read_region(&mut self) -> DecodeResult<RgbaImage> {
        let mut buffer = vec![0; self.reader.output_buffer_size().unwrap_or_default()];
        let output = self.reader.next_frame(&mut buffer)?;
        // The rows of an interlaced frame have the stride of the whole canvas.
        let info = self.reader.info();
        let stride = if info.interlaced { buffer.len() / info.height as usize } else { output.line_size };
        let rows = buffer.chunks_exact(stride).take(output.height as usize).map(|row| &row[..output.line_size]);
        let samples = rows.collect::<Vec<_>>().concat();
        let size = [output.width, output.height];
        let region = match output.color_type {
            ColorType::Grayscale => create_image::<Luma<u8>>(size, samples),
            ColorType::GrayscaleAlpha => create_image::<LumaA<u8>>(size, samples),
            ColorType::Rgb => create_image::<Rgb<u8>>(size, samples),
            ColorType::Rgba | ColorType::Indexed => create_image::<Rgba<u8>>(size, samples),
        };
        Ok(region?.into_rgba8())
    }

    fn read_frame(&mut self) -> DecodeResult<AnimationFrame> {
        let region = self.read_region()?;
        let control = self.reader.info().frame_control.ok_or_else(DecodeError::create_truncated)?;
        let [x, y] = [control.x_offset, control.y_offset].map(i64::from);
        let mut pixels = self.canvas.clone();
        match control.blend_op {
            BlendOp::Source => imageops::replace(&mut pixels, &region, x, y),
            BlendOp::Over => imageops::overlay(&mut pixels, &region, x, y),
        }
        match control.dispose_op {
            DisposeOp::None => self.canvas.clone_from(&pixels),
            DisposeOp::Background => {
                let (width, height) = region.dimensions();
                imageops::replace(&mut self.canvas, &RgbaImage::new(width, height), x, y);
            }
            DisposeOp::Previous => {}
        }
        let denominator = if control.delay_den == 0 { 100 } else { control.delay_den };
        Ok(AnimationFrame { pixels, delay_seconds: f64::from(control.delay_num) / f64::from(denominator) })
    }
}

impl<R: BufRead + Seek> Iterator for ApngFrames<R> {
    type Item = DecodeResult<AnimationFrame>;

    fn next(&mut self) -> Option<Self::Item> {
        self.remaining_frame_count = self.remaining_frame_count.checked_sub(1)?;
        Some(self.read_frame())
    }
}
