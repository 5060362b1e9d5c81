//! The texture that a frame is rendered to, and the pipeline state that follows from it.

use effuse_compiler::error::{Error, Result};
use effuse_compiler::graph::ColorSpace;
use effuse_plan::Transfer;
use effuse_plan::frame::Viewport;
use wgpu::{TextureFormat, TextureUsages};

use super::descriptors::{create_mip_view, get_texture_size};

/// The destination of a frame: any 2D texture with `RENDER_ATTACHMENT` and a color format.
///
/// A float format receives linear light. The other formats receive sRGB-encoded values.
#[derive(Clone, Debug)]
pub struct Target {
    pub(super) view: wgpu::TextureView,
    pub(super) format: TextureFormat,
    /// `None` is the whole texture.
    viewport: Option<Viewport>,
    blend: Option<wgpu::BlendState>,
    /// Whether it is read back as an image, which in a float format holds the graph's values unconverted.
    is_readback: bool,
}

impl Target {
    /// Creates a target for the first mip level and layer of `texture`.
    pub fn new(texture: &wgpu::Texture) -> Self {
        Self::from_view(&create_mip_view(texture, 0), texture.format())
    }

    /// Creates a target for a `view` of a texture's first mip level, which has `format`.
    pub fn from_view(view: &wgpu::TextureView, format: TextureFormat) -> Self {
        Self { view: view.clone(), format, viewport: None, blend: None, is_readback: false }
    }

    /// Restricts the frame to a rectangle, in pixels from the top left. The rest of the texture is unchanged.
    #[must_use]
    pub fn viewport(self, origin: [u32; 2], size: [u32; 2]) -> Self {
        Self { viewport: Some(Viewport { origin, size }), ..self }
    }

    /// Blends the frame, whose alpha is straight, with the texture's contents.
    #[must_use]
    pub fn blend(self, blend: wgpu::BlendState) -> Self {
        Self { blend: Some(blend), ..self }
    }

    /// Returns the width and height of the frame.
    pub fn get_size(&self) -> [u32; 2] {
        self.get_viewport().size
    }

    pub(super) fn for_readback(self) -> Self {
        Self { is_readback: true, ..self }
    }

    pub(super) fn get_viewport(&self) -> Viewport {
        self.viewport.unwrap_or_else(|| Viewport { origin: [0, 0], size: get_texture_size(self.view.texture()) })
    }

    /// Returns whether the frame replaces every texel.
    pub(super) fn is_overwritten(&self) -> bool {
        self.blend.is_none() && self.get_size() == get_texture_size(self.view.texture())
    }

    pub(super) fn validate(&self) -> Result<()> {
        let texture = self.view.texture();
        // Where 32-bit floats cannot be render attachments, compute shaders write them.
        let is_storage_target = self.format == TextureFormat::Rgba32Float
            && self.is_overwritten()
            && self.is_readback
            && texture.usage().contains(TextureUsages::STORAGE_BINDING);
        if !is_storage_target && !texture.usage().contains(TextureUsages::RENDER_ATTACHMENT) {
            return Err(Error::Argument("the target needs the usage RENDER_ATTACHMENT".into()));
        }
        if !has_float_samples(self.format) || self.format.is_depth_stencil_format() {
            let format = self.format;
            return Err(Error::Argument(format!(
                "the target's format {format:?} is not a color format; use a unorm or float format"
            )));
        }
        let Viewport { origin: [x, y], size: [width, height] } = self.get_viewport();
        if x.saturating_add(width) > texture.width() || y.saturating_add(height) > texture.height() {
            return Err(Error::Argument(format!(
                "the viewport of {width}x{height} at ({x}, {y}) exceeds the target's size of {}x{}",
                texture.width(),
                texture.height()
            )));
        }
        Ok(())
    }

    /// Returns the conversion from a graph's `color_space` to the values that its shaders must write.
    pub(super) fn get_transfer(&self, color_space: ColorSpace) -> Transfer {
        match (color_space, is_linear_in_shaders(self.format)) {
            (ColorSpace::Stored, true) if !self.is_readback => Transfer::ToLinear,
            (ColorSpace::Linear, false) => Transfer::ToSrgb,
            _ => Transfer::None,
        }
    }

    pub(super) fn get_state(&self) -> ColorTargetState {
        let sample_count = self.view.texture().sample_count();
        ColorTargetState { format: self.format, blend: self.blend, sample_count, is_readback: self.is_readback }
    }

    /// Begins a render pass whose draws cover the frame.
    ///
    /// It clears a texture that they overwrite, which saves a tiled GPU from loading it. A software adapter would
    /// write every texel twice, so `is_software` disables that.
    pub(super) fn begin_covering_pass<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        is_software: bool,
    ) -> wgpu::RenderPass<'e> {
        let clears = self.is_overwritten() && !is_software;
        let load = if clears { wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT) } else { wgpu::LoadOp::Load };
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        let attachment =
            wgpu::RenderPassColorAttachment { view: &self.view, depth_slice: None, resolve_target: None, ops };
        let descriptor = wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        let mut pass = encoder.begin_render_pass(&descriptor);
        if let Some(Viewport { origin: [x, y], size: [width, height] }) = self.viewport {
            pass.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
            pass.set_scissor_rect(x, y, width, height);
        }
        pass
    }
}

/// The properties of an attachment that a render pipeline depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ColorTargetState {
    pub format: TextureFormat,
    pub blend: Option<wgpu::BlendState>,
    pub sample_count: u32,
    /// With `format`, this determines the transfer function.
    pub is_readback: bool,
}

impl ColorTargetState {
    /// Creates a pipeline for this attachment from two entry points of `module`. `configure` may change the defaults.
    pub fn create_pipeline(
        self,
        device: &wgpu::Device,
        layout: &wgpu::PipelineLayout,
        module: &wgpu::ShaderModule,
        [vertex_entry_point, fragment_entry_point]: [&str; 2],
        configure: impl FnOnce(&mut wgpu::RenderPipelineDescriptor),
    ) -> wgpu::RenderPipeline {
        let targets = [Some(wgpu::ColorTargetState { blend: self.blend, ..self.format.into() })];
        let mut descriptor = wgpu::RenderPipelineDescriptor {
            label: Some("effuse"),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex_entry_point),
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment_entry_point),
                compilation_options: Default::default(),
                targets: &targets,
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: wgpu::MultisampleState { count: self.sample_count, ..Default::default() },
            multiview_mask: None,
            cache: None,
        };
        configure(&mut descriptor);
        device.create_render_pipeline(&descriptor)
    }
}

/// Returns whether shaders sample `format` as floats, and not as integers or depth.
pub(super) fn has_float_samples(format: TextureFormat) -> bool {
    matches!(format.sample_type(None, None), Some(wgpu::TextureSampleType::Float { .. }))
}

/// Returns whether shaders read and write linear light in `format`: float formats store it, and sRGB formats convert.
pub(super) fn is_linear_in_shaders(format: TextureFormat) -> bool {
    format.is_srgb() || stores_floats(format)
}

fn stores_floats(format: TextureFormat) -> bool {
    use TextureFormat::*;
    matches!(
        format,
        R16Float
            | Rg16Float
            | Rgba16Float
            | R32Float
            | Rg32Float
            | Rgba32Float
            | Rg11b10Ufloat
            | Rgb9e5Ufloat
            | Bc6hRgbUfloat
            | Bc6hRgbFloat
            | Astc { channel: wgpu::AstcChannel::Hdr, .. }
    )
}
