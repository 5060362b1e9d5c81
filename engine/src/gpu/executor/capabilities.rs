//! Describes a device and a target to the planner, which knows no wgpu type.

use effuse_plan::frame::OutputPrecision;
use effuse_plan::{ColorSpace, DeviceCapabilities, OutputTarget, Plan, TexelFormat};
use wgpu::TextureFormat;

use crate::gpu::descriptors::{is_renderable, to_texture_format};
use crate::gpu::engine::Engine;
use crate::gpu::target::Target;

/// The formats of a host's texture that a compute shader may write directly.
const STORAGE_FORMATS: [TexelFormat; 3] = [TexelFormat::Rgba8Unorm, TexelFormat::Rgba16Float, TexelFormat::Rgba32Float];

pub(super) fn describe_device(engine: &Engine) -> DeviceCapabilities {
    DeviceCapabilities {
        stage: engine.get_stage(),
        is_software: engine.get_device_profile().is_software,
        can_render_floats: engine.can_render_floats(),
        max_texture_dimension: engine.get_max_texture_dimension(),
        uniform_alignment: engine.device().limits().min_uniform_buffer_offset_alignment,
    }
}

/// Describes `target` as the output of a plan that computes in `color_space`.
pub(super) fn describe_output(target: &Target, color_space: ColorSpace) -> OutputTarget {
    let texture = target.view.texture();
    let is_storage = texture.usage().contains(wgpu::TextureUsages::STORAGE_BINDING);
    let storage_format = STORAGE_FORMATS.into_iter().find(|&format| to_texture_format(format) == target.format);
    OutputTarget {
        viewport: target.get_viewport(),
        is_replaced: target.is_overwritten(),
        precision: classify_format(target.format),
        sample_count: texture.sample_count(),
        is_renderable: is_renderable(&target.view),
        storage_format: storage_format.filter(|_| is_storage),
        transfer: target.get_transfer(color_space),
    }
}

fn classify_format(format: TextureFormat) -> OutputPrecision {
    match format.remove_srgb_suffix() {
        TextureFormat::Rgba8Unorm | TextureFormat::Bgra8Unorm => OutputPrecision::Rgba8,
        TextureFormat::Rgba16Float => OutputPrecision::Rgba16Float,
        TextureFormat::R32Float | TextureFormat::Rg32Float | TextureFormat::Rgba32Float => OutputPrecision::Float32,
        _ => OutputPrecision::Other,
    }
}

/// Returns a copy of `plan` that uses only the texture formats that the device supports.
pub(super) fn adapt_plan(engine: &Engine, plan: &Plan) -> Plan {
    let mut plan = plan.clone();
    // wgpu's OpenGL back end has no storage textures with two floats.
    if engine.get_adapter_info().backend == wgpu::Backend::Gl {
        for texture in plan.textures.iter_mut().filter(|texture| texture.format == TexelFormat::Rg32Float) {
            texture.format = TexelFormat::Rgba32Float;
        }
    }
    plan
}
