//! Switches that make a software adapter behave like a GPU, for tests.

use effuse_compiler::options::DeviceProfile;

use super::Engine;

/// Variants of an [`Engine`] for tests. Each shares the original's device.
pub trait EngineOverrides {
    /// Returns an engine that compiles for a GPU with WebGPU's default limits, whatever its adapter is.
    #[must_use]
    fn with_gpu_profile(&self) -> Engine;

    /// Returns an engine that filters 8-bit images in float arithmetic, as a GPU does.
    ///
    /// Lavapipe is faster with its own 8-bit arithmetic, but up to one level off, which a graph with a threshold
    /// magnifies past the tolerance of a reference image.
    #[must_use]
    fn with_portable_filtering(&self) -> Engine;
}

impl EngineOverrides for Engine {
    fn with_gpu_profile(&self) -> Engine {
        let mut engine = self.clone();
        engine.capabilities.profile = DeviceProfile::default();
        engine
    }

    fn with_portable_filtering(&self) -> Engine {
        Self { widens_byte_images: self.capabilities.profile.is_software, ..self.clone() }
    }
}
