//! Creates an engine on a device of its own.

use std::sync::Arc;

use effuse_compiler::error::{Error, Result};

use super::Engine;
use super::failure::DeviceFailure;

impl Engine {
    /// Creates an engine on a new device of the fastest adapter. wgpu's `WGPU_BACKEND` and `WGPU_POWER_PREF` apply.
    pub fn headless() -> Result<Self> {
        let adapter = match wgpu::Backends::from_env() {
            Some(backends) => find_adapter(backends),
            // OpenGL is the last resort: it starts slowly, and its shaders have fewer features.
            None => find_adapter(wgpu::Backends::PRIMARY).or_else(|| find_adapter(wgpu::Backends::GL)),
        };
        Self::from_adapter(&adapter.ok_or(Error::NoAdapter)?)
    }

    /// Creates an engine on a new device of `adapter`. The device's errors become results, and never panic.
    pub fn from_adapter(adapter: &wgpu::Adapter) -> Result<Self> {
        let request = adapter.request_device(&Self::describe_device(adapter));
        let (device, queue) = pollster::block_on(request).map_err(|error| Error::Device(error.into()))?;
        let engine = Self::new(&device, &queue);
        // The device owns its callbacks, so a strong reference would keep it alive.
        let shared = Arc::downgrade(&engine.shared);
        let record_failure = move |failure: DeviceFailure| {
            if let Some(shared) = shared.upgrade() {
                shared.first_failure.get_or_init(|| Arc::new(failure));
            }
        };
        let record_loss = record_failure.clone();
        device.set_device_lost_callback(move |_, message| record_loss(DeviceFailure::Lost(message)));
        device.on_uncaptured_error(Arc::new(move |error| record_failure(error.into())));
        Ok(engine)
    }

    /// Describes a device with all the optional features and limits of `adapter` that an engine can use.
    pub fn describe_device(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        wgpu::DeviceDescriptor {
            label: Some("effuse"),
            required_features: adapter.features() & wgpu::Features::FLOAT32_FILTERABLE,
            required_limits: adapter.limits(),
            ..Default::default()
        }
    }
}

fn find_adapter(backends: wgpu::Backends) -> Option<wgpu::Adapter> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        flags: wgpu::InstanceFlags::empty().with_env(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
    let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
    pollster::block_on(instance.request_adapter(&options)).ok()
}
