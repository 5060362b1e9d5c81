//! Builds wgpu's descriptors, with the settings that all of the engine's resources share.

use effuse_plan::{Sampler, TexelFormat, WrapMode};

/// Describes a 2D texture with one mip level and one sample.
pub(super) fn describe_texture(
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: Some("effuse"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

pub(super) fn describe_sampler(sampler: Sampler) -> wgpu::SamplerDescriptor<'static> {
    let address_mode = match sampler.wrap {
        WrapMode::Clamp => wgpu::AddressMode::ClampToEdge,
        WrapMode::Repeat => wgpu::AddressMode::Repeat,
        WrapMode::Mirror => wgpu::AddressMode::MirrorRepeat,
    };
    let filter = if sampler.is_nearest { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear };
    let blends_mips = sampler.uses_mips && !sampler.is_nearest;
    wgpu::SamplerDescriptor {
        address_mode_u: address_mode,
        address_mode_v: address_mode,
        mag_filter: filter,
        min_filter: filter,
        mipmap_filter: if blends_mips { wgpu::MipmapFilterMode::Linear } else { wgpu::MipmapFilterMode::Nearest },
        lod_max_clamp: if sampler.uses_mips { 32.0 } else { 0.0 },
        ..Default::default()
    }
}

/// Creates a layout whose binding numbers are the positions in `bindings`.
pub(super) fn create_bind_group_layout(
    device: &wgpu::Device,
    bindings: impl IntoIterator<Item = (wgpu::ShaderStages, wgpu::BindingType)>,
) -> wgpu::BindGroupLayout {
    let mut entries = Vec::new();
    for (binding, (visibility, ty)) in (0..).zip(bindings) {
        entries.push(wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None });
    }
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

pub(super) fn describe_storage_binding(read_only: bool) -> wgpu::BindingType {
    let ty = wgpu::BufferBindingType::Storage { read_only };
    wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

pub(super) fn describe_texture_binding(filterable: bool) -> wgpu::BindingType {
    let sample_type = wgpu::TextureSampleType::Float { filterable };
    wgpu::BindingType::Texture { sample_type, view_dimension: wgpu::TextureViewDimension::D2, multisampled: false }
}

pub(super) fn describe_storage_texture_binding(format: TexelFormat) -> wgpu::BindingType {
    wgpu::BindingType::StorageTexture {
        access: wgpu::StorageTextureAccess::WriteOnly,
        format: to_texture_format(format),
        view_dimension: wgpu::TextureViewDimension::D2,
    }
}

/// Creates a 2D view of one mip level of the first layer of `texture`.
pub(super) fn create_mip_view(texture: &wgpu::Texture, level: u32) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2),
        base_mip_level: level,
        mip_level_count: Some(1),
        array_layer_count: Some(1),
        ..Default::default()
    })
}

pub(super) fn is_renderable(view: &wgpu::TextureView) -> bool {
    view.texture().usage().contains(wgpu::TextureUsages::RENDER_ATTACHMENT)
}

pub(super) fn get_texture_size(texture: &wgpu::Texture) -> [u32; 2] {
    [texture.width(), texture.height()]
}

pub(super) fn to_texture_format(format: TexelFormat) -> wgpu::TextureFormat {
    match format {
        TexelFormat::Rgba8Unorm => wgpu::TextureFormat::Rgba8Unorm,
        TexelFormat::Rgba16Float => wgpu::TextureFormat::Rgba16Float,
        TexelFormat::R32Float => wgpu::TextureFormat::R32Float,
        TexelFormat::Rg32Float => wgpu::TextureFormat::Rg32Float,
        TexelFormat::Rgba32Float | TexelFormat::Buffer => wgpu::TextureFormat::Rgba32Float,
    }
}
