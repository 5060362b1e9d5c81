//! Detects what a device can do, including where wgpu's OpenGL back end reports it wrongly.

use effuse_compiler::options::DeviceProfile;

use super::failure::capture_errors;
use crate::gpu::descriptors::describe_texture;

/// The number of storage buffers per shader stage that a plan with tables in buffers may need.
const MIN_STORAGE_BUFFER_COUNT: u32 = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Capabilities {
    pub profile: DeviceProfile,
    /// Whether 32-bit float textures can be render attachments. Otherwise compute shaders write them.
    pub can_render_floats: bool,
}

pub(super) fn detect_capabilities(device: &wgpu::Device) -> Capabilities {
    let adapter = device.adapter_info();
    let limits = device.limits();
    let mut profile = DeviceProfile::default();
    profile.is_software = adapter.device_type == wgpu::DeviceType::Cpu;
    profile.filters_floats = device.features().contains(wgpu::Features::FLOAT32_FILTERABLE);
    profile.has_storage_buffers =
        !profile.is_software && limits.max_storage_buffers_per_shader_stage >= MIN_STORAGE_BUFFER_COUNT;
    profile.max_texture_count = profile.max_texture_count.min(limits.max_sampled_textures_per_shader_stage as usize);
    if adapter.backend != wgpu::Backend::Gl {
        return Capabilities { profile, can_render_floats: true };
    }

    let can_render_floats = can_create_float_attachment(device);
    // Images are imported as 32-bit floats where those can be filtered, which takes render passes. Also, wgpu reports
    // the feature for any OpenGL ES device that can render floats, even one that cannot filter them.
    profile.filters_floats &= can_render_floats && !adapter.driver_info.contains("OpenGL ES");
    if !can_create_compute_pipeline(device) {
        profile.has_storage_buffers = false;
        // Where wgpu 30 wrongly reports compute shaders, it also leaves every texture bound to unit 0.
        if limits.max_compute_workgroups_per_dimension > 0 {
            profile.max_texture_count = 1;
        }
    }
    Capabilities { profile, can_render_floats }
}

/// wgpu requires an extension for this that Mesa's desktop OpenGL does not list, and a device has no query for it.
fn can_create_float_attachment(device: &wgpu::Device) -> bool {
    let descriptor = describe_texture([1, 1], wgpu::TextureFormat::Rgba32Float, wgpu::TextureUsages::RENDER_ATTACHMENT);
    capture_errors(device, || Ok(device.create_texture(&descriptor))).is_ok()
}

/// NVIDIA's OpenGL 3.3 context reports compute limits, but its GLSL has no such stage.
fn can_create_compute_pipeline(device: &wgpu::Device) -> bool {
    let create_pipeline = || {
        let source = wgpu::ShaderSource::Wgsl("@compute @workgroup_size(1) fn main() {}".into());
        Ok(device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some("effuse compute probe"),
            layout: None,
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        }))
    };
    capture_errors(device, create_pipeline).is_ok()
}
