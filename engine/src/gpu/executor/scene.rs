//! The attachments that a pass needs, besides its destination, to draw meshes.

use effuse_compiler::error::Result;
use effuse_plan::Scene;
use wgpu::{StoreOp, TextureFormat, TextureUsages};

use crate::gpu::descriptors::{describe_texture, get_texture_size};
use crate::gpu::engine::Engine;
use crate::gpu::target::Target;

pub(super) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

/// Each is `None` if the pass does not need it. Their contents are discarded at the end of the pass.
#[derive(Default)]
pub(super) struct SceneAttachments {
    depth: Option<wgpu::TextureView>,
    multisampled_color: Option<wgpu::TextureView>,
}

impl SceneAttachments {
    /// Creates the attachments that `scene` needs, unless they already match `target`.
    pub fn resize_attachments(&mut self, engine: &Engine, scene: &Scene, target: &Target) -> Result<()> {
        let size = get_texture_size(target.view.texture());
        let describe_attachment = |format| wgpu::TextureDescriptor {
            sample_count: scene.sample_count,
            ..describe_texture(size, format, TextureUsages::RENDER_ATTACHMENT)
        };
        if scene.has_depth {
            update_attachment(engine, &mut self.depth, &describe_attachment(DEPTH_FORMAT))?;
        }
        if scene.sample_count > 1 {
            update_attachment(engine, &mut self.multisampled_color, &describe_attachment(target.format))?;
        }
        Ok(())
    }

    /// Returns the color attachment that leaves the pass's result in `destination`.
    pub fn describe_color_attachment<'a>(
        &'a self,
        destination: &'a wgpu::TextureView,
        load: wgpu::LoadOp<wgpu::Color>,
    ) -> wgpu::RenderPassColorAttachment<'a> {
        let (view, resolve_target, store) = match &self.multisampled_color {
            Some(multisampled_color) => (multisampled_color, Some(destination), StoreOp::Discard),
            None => (destination, None, StoreOp::Store),
        };
        wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target,
            ops: wgpu::Operations { load, store },
        }
    }

    pub fn describe_depth_attachment(&self) -> Option<wgpu::RenderPassDepthStencilAttachment<'_>> {
        Some(wgpu::RenderPassDepthStencilAttachment {
            view: self.depth.as_ref()?,
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: StoreOp::Discard }),
            stencil_ops: None,
        })
    }
}

/// Replaces `attachment` with a new texture, unless it has the size and format in `descriptor`.
fn update_attachment(
    engine: &Engine,
    attachment: &mut Option<wgpu::TextureView>,
    descriptor: &wgpu::TextureDescriptor,
) -> Result<()> {
    let texture = attachment.as_ref().map(wgpu::TextureView::texture);
    if texture.is_none_or(|texture| texture.size() != descriptor.size || texture.format() != descriptor.format) {
        let create_view = || Ok(engine.device().create_texture(descriptor).create_view(&Default::default()));
        *attachment = Some(engine.with_error_scope(create_view)?);
    }
    Ok(())
}
