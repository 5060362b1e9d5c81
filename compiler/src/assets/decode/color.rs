//! Converts a file's samples to straight alpha and sRGB primaries.

use glam::{Mat3, Vec3};
use image::metadata::Cicp;
use image::{DynamicImage, ImageBuffer, Rgb, Rgba, Rgba32FImage};
use moxcms::{
    Chromaticity, CmsError, ColorProfile, DataColorSpace, Layout, ParsingOptions, ToneCurveEvaluator, ToneReprCurve,
    TransferCharacteristics, TransformExecutor, TransformOptions,
};

use super::{DecodeError, DecodeResult, create_image};
use crate::assets::linear::{is_float, unpremultiply};
use crate::assets::transfer::{
    BT2020_LUMINANCE_WEIGHTS, compute_hlg_gain, decode_hlg, decode_pq, linear_to_srgb, srgb_to_linear,
};
use crate::limits;

/// What a file's samples mean. The default is sRGB for integers and linear sRGB for floats.
#[derive(Default)]
pub(super) struct SourceColor {
    pub profile: Option<ColorProfile>,
    /// Whether the four channels are amounts of ink, where 0 is none.
    pub is_cmyk: bool,
    pub is_premultiplied: bool,
    /// Whether black is 16 and white is 235, in 8-bit levels.
    pub is_narrow_range: bool,
}

impl SourceColor {
    /// As in browsers, an ICC profile that is malformed is ignored.
    pub fn from_icc(icc: Option<&[u8]>) -> Self {
        let options = ParsingOptions {
            max_profile_size: limits::MAX_ASSET_BYTES,
            max_allowed_trc_size: 1 << 17,
            ..Default::default()
        };
        let profile = icc.and_then(|icc| ColorProfile::new_from_slice_with_options(icc, options).ok());
        Self { profile, ..Self::default() }
    }

    /// Returns sRGB-encoded integers, or linear floats if the source is float or HDR.
    pub fn convert(&self, mut pixels: DynamicImage) -> DecodeResult<DynamicImage> {
        // A profile for another color model than the samples' is ignored too.
        let profile = self.profile.as_ref().filter(|profile| match profile.color_space {
            DataColorSpace::Cmyk => self.is_cmyk,
            DataColorSpace::Rgb => !self.is_cmyk,
            DataColorSpace::Gray => !pixels.color().has_color(),
            _ => false,
        });
        if self.is_premultiplied {
            pixels = unpremultiply_image(pixels);
        }
        if self.is_narrow_range {
            pixels = expand_range(pixels);
        }
        if is_float(&pixels) || profile.and_then(get_hdr_transfer).is_some() {
            return convert_to_linear(pixels.into_rgba32f(), profile);
        }
        match profile {
            Some(profile) if self.is_cmyk => convert_cmyk(pixels, profile),
            Some(profile) if !is_srgb(profile) => apply_profile(pixels, profile),
            None if self.is_cmyk => Ok(convert_uncalibrated_cmyk(pixels)),
            _ => Ok(pixels),
        }
    }
}

/// Creates an RGB profile from the xy chromaticities of red, green, blue and white.
pub(super) fn create_rgb_profile(chromaticities: [[f32; 2]; 4], curve: ToneReprCurve) -> ColorProfile {
    let [red, green, blue, white] = chromaticities.map(|[x, y]| Chromaticity::new(x, y));
    let [red, green, blue] = [red, green, blue].map(|primary| primary.to_scaled_xyzd());
    let mut profile = ColorProfile::new_srgb();
    profile.update_rgb_colorimetry_triplet(white.to_xyyb(), red, green, blue);
    profile.red_trc = Some(curve.clone());
    profile.green_trc = Some(curve.clone());
    profile.blue_trc = Some(curve);
    profile
}

fn explain_profile_error(cause: impl std::fmt::Display) -> DecodeError {
    DecodeError::Rejected(format!(
        "the image's color profile cannot be applied ({cause}); convert the image to sRGB, \
         or read it with \"color_space\": \"data\""
    ))
}

fn get_hdr_transfer(profile: &ColorProfile) -> Option<TransferCharacteristics> {
    let transfer = profile.cicp?.transfer_characteristics;
    matches!(transfer, TransferCharacteristics::Smpte2084 | TransferCharacteristics::Hlg).then_some(transfer)
}

/// Returns the curves from red, green and blue samples to linear light.
fn create_curves(profile: &ColorProfile) -> Result<Vec<Box<dyn ToneCurveEvaluator + Send + Sync>>, CmsError> {
    let mut curves = Vec::new();
    for curve in [&profile.red_trc, &profile.green_trc, &profile.blue_trc] {
        let curve = curve.as_ref().or(profile.gray_trc.as_ref()).ok_or(CmsError::BuildTransferFunction)?;
        curves.push(curve.make_linear_evaluator()?);
    }
    Ok(curves)
}

/// Returns the matrix to linear sRGB, or `None` if the primaries are sRGB's up to the rounding of common profiles.
fn compute_primaries_matrix(profile: &ColorProfile) -> Option<Mat3> {
    const TOLERANCE: f32 = 0.002;
    let rows = profile.transform_matrix(&ColorProfile::new_srgb()).to_f32().v;
    let matrix = Mat3::from_cols_array_2d(&rows).transpose();
    (profile.is_matrix_shaper() && !matrix.abs_diff_eq(Mat3::IDENTITY, TOLERANCE)).then_some(matrix)
}

/// Whether `profile` is one of the many encodings of sRGB, whose samples must stay exact.
fn is_srgb(profile: &ColorProfile) -> bool {
    let has_srgb_curves = create_curves(profile).is_ok_and(|curves| {
        curves.iter().all(|curve| {
            let mut levels = (0..=255_u8).map(f32::from);
            levels.all(|level| (255.0 * linear_to_srgb(curve.evaluate_value(level / 255.0)) - level).abs() < 0.75)
        })
    });
    has_srgb_curves && compute_primaries_matrix(profile).is_none()
}

fn unpremultiply_image(pixels: DynamicImage) -> DynamicImage {
    if is_float(&pixels) {
        let mut floats = pixels.into_rgba32f();
        for pixel in floats.pixels_mut() {
            pixel.0 = unpremultiply(pixel.0);
        }
        return floats.into();
    }
    let mut integers = pixels.into_rgba16();
    for Rgba([color @ .., alpha]) in integers.pixels_mut() {
        let scale = f32::from(u16::MAX) / f32::from(*alpha).max(1.0);
        *color = color.map(|sample| (f32::from(sample) * scale).round() as u16);
    }
    integers.into()
}

fn expand_range(pixels: DynamicImage) -> DynamicImage {
    // An 8-bit level is widened by a factor of 257, whereas narrow-range codes of more bits are scaled by shifting.
    let level = if has_byte_samples(&pixels) { 257.0 } else { 256.0 };
    let scale = f32::from(u16::MAX) / (219.0 * level);
    let mut integers = pixels.into_rgba16();
    for Rgba([color @ .., _]) in integers.pixels_mut() {
        *color = color.map(|sample| ((f32::from(sample) - 16.0 * level) * scale).round() as u16);
    }
    integers.into()
}

fn has_byte_samples(pixels: &DynamicImage) -> bool {
    pixels.color().bytes_per_pixel() == pixels.color().channel_count()
}

/// Applies `profile` with black point compensation (ISO 18619), as image editors do: the darkest mix of inks, which on
/// paper is a dark gray, becomes black.
fn convert_cmyk(inks: DynamicImage, profile: &ColorProfile) -> DecodeResult<DynamicImage> {
    let all_inks = ImageBuffer::from_pixel(1, 1, Rgba([u16::MAX; 4]));
    let darkest = apply_profile(all_inks.into(), profile)?.into_rgb32f()[(0, 0)].0;
    let black_luminance = Vec3::from_array(darkest.map(srgb_to_linear)).dot(Vec3::new(0.2126, 0.7152, 0.0722));
    // Inks that are no darker than middle gray are not meant to make black.
    let black_luminance = black_luminance.min(0.18);
    let compensate = |level: u16| {
        let light = srgb_to_linear(f32::from(level) / f32::from(u16::MAX));
        (linear_to_srgb((light - black_luminance) / (1.0 - black_luminance)) * f32::from(u16::MAX)).round() as u16
    };
    let compensated_levels: Vec<u16> = (0..=u16::MAX).map(compensate).collect();
    let has_bytes = has_byte_samples(&inks);
    let mut pixels = apply_profile(inks.into_rgba16().into(), profile)?.into_rgb16();
    for level in pixels.iter_mut() {
        *level = compensated_levels[usize::from(*level)];
    }
    let pixels = DynamicImage::from(pixels);
    Ok(if has_bytes { pixels.into_rgb8().into() } else { pixels })
}

fn convert_uncalibrated_cmyk(inks: DynamicImage) -> DynamicImage {
    let inks = inks.into_rgba8();
    let convert_pixel = |x, y| {
        let [cyan, magenta, yellow, black] = inks[(x, y)].0.map(|ink| u16::from(u8::MAX - ink));
        Rgb([cyan, magenta, yellow].map(|remainder| ((remainder * black + 127) / 255) as u8))
    };
    ImageBuffer::from_fn(inks.width(), inks.height(), convert_pixel).into()
}

/// Converts integer samples to sRGB at their own bit depth. Colors outside its gamut are clipped.
fn apply_profile(pixels: DynamicImage, profile: &ColorProfile) -> DecodeResult<DynamicImage> {
    let size = [pixels.width(), pixels.height()];
    let srgb = ColorProfile::new_srgb();
    let options = TransformOptions { prefer_fixed_point: false, allow_use_cicp_transfer: false, ..Default::default() };
    // moxcms takes CMYK in the layout of RGBA.
    let is_gray = profile.color_space == DataColorSpace::Gray;
    let layout = if is_gray { Layout::GrayAlpha } else { Layout::Rgba };
    if has_byte_samples(&pixels) {
        let transform = profile.create_transform_8bit(layout, &srgb, Layout::Rgba, options);
        let samples = if is_gray { pixels.into_luma_alpha8().into_raw() } else { pixels.into_rgba8().into_raw() };
        let converted = transform.and_then(|transform| run_transform(&*transform, &samples, layout));
        create_image::<Rgba<u8>>(size, converted.map_err(explain_profile_error)?)
    } else {
        let transform = profile.create_transform_16bit(layout, &srgb, Layout::Rgba, options);
        let samples = if is_gray { pixels.into_luma_alpha16().into_raw() } else { pixels.into_rgba16().into_raw() };
        let converted = transform.and_then(|transform| run_transform(&*transform, &samples, layout));
        create_image::<Rgba<u16>>(size, converted.map_err(explain_profile_error)?)
    }
}

fn run_transform<T: Copy + Default>(
    transform: &dyn TransformExecutor<T>,
    samples: &[T],
    layout: Layout,
) -> Result<Vec<T>, CmsError> {
    let mut converted = vec![T::default(); samples.len() / layout.channels() * 4];
    transform.transform(samples, &mut converted)?;
    Ok(converted)
}

/// Converts to linear sRGB without clipping, which moxcms's transforms would do.
fn convert_to_linear(mut pixels: Rgba32FImage, profile: Option<&ColorProfile>) -> DecodeResult<DynamicImage> {
    if let Some(profile) = profile {
        match get_hdr_transfer(profile) {
            Some(TransferCharacteristics::Hlg) => map_colors(&mut pixels, decode_hlg_color),
            Some(_) => map_colors(&mut pixels, |signal| signal.map(decode_pq)),
            None => {
                let curves = create_curves(profile).map_err(explain_profile_error)?;
                // A curve is defined from 0 to 1, so the identity must be skipped for other values to survive.
                if curves.iter().any(|curve| (curve.evaluate_value(0.5) - 0.5).abs() > 1e-3) {
                    map_colors(&mut pixels, |color| {
                        Vec3::from_array([0, 1, 2].map(|channel| curves[channel].evaluate_value(color[channel])))
                    });
                }
            }
        }
        if let Some(matrix) = compute_primaries_matrix(profile) {
            if !matrix.is_finite() {
                return Err(explain_profile_error("its primaries are degenerate"));
            }
            map_colors(&mut pixels, |color| matrix * color);
        }
    }
    pixels.set_color_space(Cicp::SRGB_LINEAR)?;
    Ok(pixels.into())
}

fn map_colors(pixels: &mut Rgba32FImage, convert: impl Fn(Vec3) -> Vec3) {
    for Rgba([color @ .., _]) in pixels.pixels_mut() {
        *color = convert(Vec3::from_array(*color)).to_array();
    }
}

fn decode_hlg_color(signal: Vec3) -> Vec3 {
    let scene_light = signal.map(decode_hlg);
    scene_light * compute_hlg_gain(scene_light.dot(BT2020_LUMINANCE_WEIGHTS.into()))
}
