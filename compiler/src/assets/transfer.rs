//! The transfer functions between encoded signals and linear light, for images and video.
//!
//! PQ and HLG are those of ITU-R BT.2100. Linear light is scaled so that 1 is the reference white of ITU-R BT.2408.

/// The luminance of diffuse white in HDR content, in cd/m².
const REFERENCE_WHITE_LUMINANCE: f32 = 203.0;
/// The linear value of a PQ signal of 1.
pub const PQ_PEAK: f32 = 10_000.0 / REFERENCE_WHITE_LUMINANCE;
/// The linear value of an HLG signal of 1, on the reference display of 1000 cd/m².
pub const HLG_PEAK: f32 = 1000.0 / REFERENCE_WHITE_LUMINANCE;
/// The weights of red, green and blue in the luminance of ITU-R BT.2020.
pub const BT2020_LUMINANCE_WEIGHTS: [f32; 3] = [0.2627, 0.6780, 0.0593];

/// Decodes sRGB. As in `shaders/shared/srgb.wgsl`, the curve extends above 1, and its linear segment below 0.
pub fn srgb_to_linear(signal: f32) -> f32 {
    if signal <= 0.04045 { signal / 12.92 } else { ((signal + 0.055) / 1.055).powf(2.4) }
}

/// The inverse of [`srgb_to_linear`].
pub fn linear_to_srgb(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

/// Returns the display light of a PQ signal, from 0 to [`PQ_PEAK`].
pub fn decode_pq(signal: f32) -> f32 {
    const M1: f32 = 2610.0 / 16384.0;
    const M2: f32 = 2523.0 / 32.0;
    const C1: f32 = 3424.0 / 4096.0;
    const C2: f32 = 2413.0 / 128.0;
    const C3: f32 = 2392.0 / 128.0;
    let power = signal.powf(M2.recip());
    PQ_PEAK * ((power - C1).max(0.0) / (C2 - C3 * power)).powf(M1.recip())
}

/// Returns the scene light of an HLG signal, from 0 to 1.
pub fn decode_hlg(signal: f32) -> f32 {
    const A: f32 = 0.178_832_77;
    const B: f32 = 0.284_668_92;
    const C: f32 = 0.559_910_7;
    if signal <= 0.5 { signal * signal / 3.0 } else { (((signal - C) / A).exp() + B) / 12.0 }
}

/// Returns the factor from HLG's scene light to display light, for a color of `scene_luminance`.
pub fn compute_hlg_gain(scene_luminance: f32) -> f32 {
    const SYSTEM_GAMMA: f32 = 1.2;
    HLG_PEAK * scene_luminance.powf(SYSTEM_GAMMA - 1.0)
}
