//! Converting HDR and wide-gamut frames to sRGB.
//!
//! ffmpeg's filters for this need libraries that many of its builds lack.

use std::num::NonZero;

use effuse_compiler::assets::transfer::{
    BT2020_LUMINANCE_WEIGHTS, HLG_PEAK, PQ_PEAK, compute_hlg_gain, decode_hlg, decode_pq, linear_to_srgb,
    srgb_to_linear,
};
use glam::{Mat3, Vec3};

/// Tone mapping leaves linear values up to this one unchanged.
const KNEE: f32 = 0.6;
/// From ITU-R BT.2407.
const BT2020_TO_SRGB: Mat3 =
    Mat3::from_cols_array(&[1.6605, -0.1246, -0.0182, -0.5876, 1.1329, -0.1006, -0.0729, -0.0083, 1.1188]);
const DISPLAY_P3_TO_SRGB: Mat3 =
    Mat3::from_cols_array(&[1.2249, -0.0421, -0.0196, -0.2249, 1.0421, -0.0786, 0.0, 0.0, 1.0982]);
/// The last index of each lookup table, which stands for the value 1.
const MAX_INDEX: f32 = u16::MAX as f32;

/// Converts 16-bit RGBA in a video's color space to 8-bit sRGB.
pub(super) struct ColorConverter {
    /// The linear value of each signal value.
    linear_values: Vec<f32>,
    /// For HLG, the factor from scene light to display light at each luminance.
    display_gains: Option<Vec<f32>>,
    gamut_matrix: Mat3,
    /// For HDR, the linear value that becomes white.
    peak: Option<f32>,
    /// The sRGB byte of each linear value.
    srgb_bytes: Vec<u8>,
}

impl ColorConverter {
    /// Takes ffmpeg's names. Returns `None` for a video that is shown as it is stored.
    pub fn new(primaries: &str, transfer: &str) -> Option<Self> {
        let is_hlg = transfer == "arib-std-b67";
        let (decode, peak): (fn(f32) -> f32, _) = match transfer {
            _ if is_hlg => (decode_hlg, Some(HLG_PEAK)),
            "smpte2084" => (decode_pq, Some(PQ_PEAK)),
            _ => (srgb_to_linear, None),
        };
        let gamut_matrix = match primaries {
            "bt2020" => BT2020_TO_SRGB,
            "smpte432" => DISPLAY_P3_TO_SRGB,
            _ if peak.is_none() => return None,
            "bt709" => Mat3::IDENTITY,
            _ => BT2020_TO_SRGB,
        };
        Some(Self {
            linear_values: build_table(decode),
            display_gains: is_hlg.then(|| build_table(compute_hlg_gain)),
            gamut_matrix,
            peak,
            srgb_bytes: build_table(|linear| (255.0 * linear_to_srgb(linear)).round() as u8),
        })
    }

    /// Converts the little-endian pixels of `source`, on all cores.
    pub fn convert_frame(&self, source: &[u8], destination: &mut Vec<u8>) {
        destination.resize(source.len() / 2, 0);
        let source = source.as_chunks::<8>().0;
        let destination = destination.as_chunks_mut::<4>().0;
        let chunk_length = source.len().div_ceil(std::thread::available_parallelism().map_or(1, NonZero::get));
        std::thread::scope(|scope| {
            for (source, destination) in source.chunks(chunk_length).zip(destination.chunks_mut(chunk_length)) {
                scope.spawn(move || {
                    for (pixel, converted) in source.iter().zip(destination) {
                        *converted = self.convert_pixel(pixel);
                    }
                });
            }
        });
    }

    fn convert_pixel(&self, pixel: &[u8; 8]) -> [u8; 4] {
        let decode =
            |offset: usize| self.linear_values[usize::from(pixel[offset + 1]) << 8 | usize::from(pixel[offset])];
        let mut color = Vec3::new(decode(0), decode(2), decode(4));
        if let Some(gains) = &self.display_gains {
            color *= look_up(gains, color.dot(BT2020_LUMINANCE_WEIGHTS.into()));
        }
        color = self.gamut_matrix * color;
        let brightest = color.max_element();
        if let Some(peak) = self.peak.filter(|_| brightest > KNEE) {
            // One factor for all channels keeps the hue.
            color *= compress_highlight(brightest, peak) / brightest;
        }
        let encode = |linear: f32| look_up(&self.srgb_bytes, linear);
        [encode(color.x), encode(color.y), encode(color.z), pixel[7]]
    }
}

fn build_table<T>(function: impl Fn(f32) -> T) -> Vec<T> {
    (0..=u16::MAX).map(|index| function(f32::from(index) / MAX_INDEX)).collect()
}

/// Reads the entry nearest to `value`, which is clamped to [0, 1].
fn look_up<T: Copy>(table: &[T], value: f32) -> T {
    table[usize::from((value * MAX_INDEX + 0.5) as u16)]
}

/// Maps [`KNEE`, `peak`] to [`KNEE`, 1] with the curve of Reinhard et al. (2002, equation 4), whose derivative starts at 1.
fn compress_highlight(value: f32, peak: f32) -> f32 {
    let headroom = 1.0 - KNEE;
    let excess = (value - KNEE) / headroom;
    let white = (peak - KNEE) / headroom;
    KNEE + headroom * (excess * (1.0 + excess / (white * white)) / (1.0 + excess)).min(1.0)
}
