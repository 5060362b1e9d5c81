//! Selects the resolution of draft frames, which are rendered while the inputs are changing.

use std::time::Duration;

/// The duration that a draft frame should take. It leaves the window part of each frame at 60 Hz.
const TARGET_DURATION: Duration = Duration::from_millis(12);

const INITIAL_SCALE: f64 = 0.5;
const MIN_SCALE: f64 = 0.25;
/// The scale is a multiple of this, so that an effect does not reallocate its textures for every frame.
const SCALE_STEP: f64 = 0.125;
/// The bound on the unrounded scale. It is above 1, so that one slow frame does not lower a full resolution.
const MAX_IDEAL_SCALE: f64 = 1.2;
/// The weight of a new measurement in the moving average.
const SMOOTHING_FACTOR: f64 = 0.2;

/// The factor on each dimension of a draft frame.
#[derive(Debug)]
pub struct DraftScale {
    ideal_scale: f64,
}

impl Default for DraftScale {
    fn default() -> Self {
        Self { ideal_scale: INITIAL_SCALE }
    }
}

impl DraftScale {
    pub fn scale_size(&self, full_size: [u32; 2]) -> [u32; 2] {
        full_size.map(|dimension| ((f64::from(dimension) * self.get_scale()) as u32).max(1))
    }

    /// Adapts the scale, given that a frame at the current scale took `duration`.
    pub fn add_measurement(&mut self, duration: Duration) {
        let ideal_scale = self.get_scale() * TARGET_DURATION.div_duration_f64(duration).sqrt();
        self.ideal_scale += SMOOTHING_FACTOR * (ideal_scale.min(MAX_IDEAL_SCALE) - self.ideal_scale);
    }

    fn get_scale(&self) -> f64 {
        ((self.ideal_scale / SCALE_STEP).round() * SCALE_STEP).clamp(MIN_SCALE, 1.0)
    }
}
