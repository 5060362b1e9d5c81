//! A device, its capabilities, and the resources that all effects on it share.

mod capabilities;
mod failure;
mod headless;
mod overrides;
mod resources;

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock};

use effuse_compiler::emit::blit::BlitKind;
use effuse_compiler::error::{Error, Result};
use effuse_compiler::options::DeviceProfile;
use effuse_plan::Sampler;
use effuse_plan::{Stage, Transfer};
pub use overrides::EngineOverrides;
pub(super) use resources::ShaderTrust;
use rustc_hash::FxHashMap;

use self::capabilities::{Capabilities, detect_capabilities};
use self::failure::{DeviceFailure, capture_errors};
use super::target::ColorTargetState;

/// A device, and the resources that all effects on it share. Clones are cheap and share them too.
#[derive(Clone)]
pub struct Engine {
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pub(super) shared: Arc<SharedState>,
    /// Set by [`Engine::with_stage`], or by the tuner.
    pub(super) stage: Arc<OnceLock<Stage>>,
    /// Whether 8-bit images are stored as half floats, so that they are filtered in float arithmetic.
    pub(super) widens_byte_images: bool,
    capabilities: Capabilities,
    upload_handler: Option<Arc<dyn Fn(wgpu::CommandBuffer) + Send + Sync>>,
}

pub(super) struct SharedState {
    pub blit_pipelines: Mutex<FxHashMap<BlitPipelineKey, wgpu::RenderPipeline>>,
    samplers: Mutex<FxHashMap<Sampler, wgpu::Sampler>>,
    adapter_info: wgpu::AdapterInfo,
    /// The first error outside an error scope. Only a device that the engine created reports it here.
    first_failure: OnceLock<Arc<DeviceFailure>>,
}

/// Everything that the render pipeline of a blit depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct BlitPipelineKey {
    pub kind: BlitKind,
    pub transfer: Transfer,
    pub target: ColorTargetState,
    /// Whether a downsampled texel is rounded to a multiple of 1/255.
    pub rounds_to_bytes: bool,
}

impl Engine {
    /// Creates an engine on the host's device. It needs no features, and only WebGPU's default limits.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let shared = SharedState {
            blit_pipelines: Mutex::default(),
            samplers: Mutex::default(),
            adapter_info: device.adapter_info(),
            first_failure: OnceLock::new(),
        };
        Self {
            device: device.clone(),
            queue: queue.clone(),
            shared: Arc::new(shared),
            stage: Arc::default(),
            widens_byte_images: false,
            capabilities: detect_capabilities(device),
            upload_handler: None,
        }
    }

    /// Returns an engine on the same device that runs full-screen passes in `stage` wherever possible.
    #[must_use]
    pub fn with_stage(&self, stage: Stage) -> Self {
        Self { stage: Arc::new(stage.into()), ..self.clone() }
    }

    /// Returns an engine on the same device that passes the commands that import a still image to `handler`, in place
    /// of submitting them. The host must submit them before any frame that is recorded afterward.
    ///
    /// With that and [`Engine::with_stage`], creating and rendering an effect submit nothing, so a host can do both on
    /// one thread and keep all submissions on another.
    #[must_use]
    pub fn with_upload_handler(&self, handler: impl Fn(wgpu::CommandBuffer) + Send + Sync + 'static) -> Self {
        Self { upload_handler: Some(Arc::new(handler)), ..self.clone() }
    }

    /// Returns the device.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// Returns the device's queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    /// Returns the description of the device's adapter.
    pub fn get_adapter_info(&self) -> &wgpu::AdapterInfo {
        &self.shared.adapter_info
    }

    /// Returns the properties of the device that effects are compiled for.
    pub fn get_device_profile(&self) -> DeviceProfile {
        self.capabilities.profile
    }

    /// Returns the stage in which full-screen passes run. It is the fragment stage until [`Engine::tune_stage`] or
    /// [`Engine::with_stage`] has selected one.
    pub fn get_stage(&self) -> Stage {
        self.stage.get().copied().unwrap_or(Stage::Fragment)
    }

    /// Runs `operation`, and returns wgpu's errors on this thread as [`Error::Device`]. They would otherwise reach the
    /// device's handler, which panics by default.
    pub fn with_error_scope<T>(&self, operation: impl FnOnce() -> Result<T>) -> Result<T> {
        capture_errors(&self.device, operation)
    }

    /// Submits `commands`, and blocks until the device has run them.
    pub fn submit_and_wait(&self, commands: wgpu::CommandBuffer) -> Result<()> {
        self.wait_for_submission(Some(self.queue.submit([commands])))
    }

    /// Returns whether 32-bit float textures can be render attachments. Otherwise compute shaders write them.
    pub(super) fn can_render_floats(&self) -> bool {
        self.capabilities.can_render_floats
    }

    /// Returns whether both engines derive from one call of [`Engine::new`].
    pub(super) fn shares_device_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared)
    }

    pub(super) fn create_command_encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// Submits the `commands` that import an image, or passes them to the upload handler.
    pub(super) fn submit_upload(&self, commands: wgpu::CommandBuffer) {
        if let Some(handler) = &self.upload_handler {
            handler(commands);
        } else {
            self.queue.submit([commands]);
        }
    }

    /// Blocks until the submission `submission_index` has run, or all submissions for `None`.
    pub(super) fn wait_for_submission(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        let status = self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None });
        // A recorded failure is the cause of a failed wait, so it goes first.
        self.check_device_error()?;
        status.map_err(|error| Error::Device(error.into()))?;
        Ok(())
    }

    /// Fails if the device was lost, or raised an error outside an error scope.
    pub(super) fn check_device_error(&self) -> Result<()> {
        match self.shared.first_failure.get() {
            Some(failure) => Err(Error::Device(Box::new(failure.clone()))),
            None => Ok(()),
        }
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Engine")
            .field("adapter", &self.shared.adapter_info.name)
            .field("profile", &self.capabilities.profile)
            .field("stage", &self.stage.get())
            .finish_non_exhaustive()
    }
}
