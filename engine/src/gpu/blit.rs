//! The engine's own passes, each of which copies one texture to another.

use std::sync::PoisonError;

use effuse_plan::Transfer;

use effuse_compiler::emit::blit::{self, BlitKind};
use effuse_compiler::emit::entry_points::WORKGROUP_SIZE;
use effuse_plan::TexelFormat;
use wgpu::{BindingResource, ShaderStages};

use super::descriptors::{
    create_bind_group_layout, describe_storage_texture_binding, describe_texture_binding, is_renderable,
};
use super::engine::{BlitPipelineKey, Engine, ShaderTrust};
use super::target::Target;

/// A copy from one source, which can be recorded for any target with the format and usage that it was created for.
pub(super) enum Blit {
    Render {
        pipeline: wgpu::RenderPipeline,
        source: wgpu::BindGroup,
    },
    /// For a target that is not a render attachment.
    Compute {
        pipeline: wgpu::ComputePipeline,
        layout: wgpu::BindGroupLayout,
        source: wgpu::TextureView,
    },
}

impl Blit {
    /// Prepares a copy of `source`. Only [`BlitKind::Present`] and [`BlitKind::Resize`] support a `target` that is not
    /// a render attachment.
    pub fn new(
        engine: &Engine,
        kind: BlitKind,
        transfer: Transfer,
        source: &wgpu::TextureView,
        target: &Target,
    ) -> Self {
        if !is_renderable(&target.view) {
            return Self::create_compute(engine, transfer, source, target);
        }
        let key = BlitPipelineKey { kind, transfer, target: target.get_state(), rounds_to_bytes: false };
        Self::create_render(engine, key, source)
    }

    /// Prepares the copy from the mip level `source`, of `source_size`, to the next one.
    pub fn for_mip_level(
        engine: &Engine,
        source: &wgpu::TextureView,
        source_size: [u32; 2],
        target: &Target,
        rounds_to_bytes: bool,
    ) -> Self {
        let is_even = source_size.iter().all(|&dimension| dimension % 2 == 0 || dimension == 1);
        let kind = if is_even { BlitKind::DownsampleEven } else { BlitKind::DownsampleOdd };
        let key = BlitPipelineKey { kind, transfer: Transfer::None, target: target.get_state(), rounds_to_bytes };
        Self::create_render(engine, key, source)
    }

    pub fn record(&self, engine: &Engine, encoder: &mut wgpu::CommandEncoder, target: &Target) {
        match self {
            Self::Render { pipeline, source } => {
                let mut pass = target.begin_covering_pass(encoder, engine.get_device_profile().is_software);
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, source, &[]);
                pass.draw(0..3, 0..1);
            }
            Self::Compute { pipeline, layout, source } => {
                let group = engine.create_bind_group(layout, [source, &target.view].map(BindingResource::TextureView));
                let [width, height] = target.get_size();
                let mut pass = encoder.begin_compute_pass(&Default::default());
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, &group, &[]);
                pass.dispatch_workgroups(width.div_ceil(WORKGROUP_SIZE[0]), height.div_ceil(WORKGROUP_SIZE[1]), 1);
            }
        }
    }

    fn create_render(engine: &Engine, key: BlitPipelineKey, source: &wgpu::TextureView) -> Self {
        let layout =
            create_bind_group_layout(&engine.device, [(ShaderStages::FRAGMENT, describe_texture_binding(false))]);
        let mut pipelines = engine.shared.blit_pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        let pipeline = pipelines.entry(key).or_insert_with(|| create_render_pipeline(engine, key, &layout)).clone();
        Self::Render { pipeline, source: engine.create_bind_group(&layout, [BindingResource::TextureView(source)]) }
    }

    fn create_compute(engine: &Engine, transfer: Transfer, source: &wgpu::TextureView, target: &Target) -> Self {
        let format = match target.format {
            wgpu::TextureFormat::R32Float => TexelFormat::R32Float,
            _ => TexelFormat::Rgba32Float,
        };
        let bindings = [describe_texture_binding(false), describe_storage_texture_binding(format)];
        let layout = create_bind_group_layout(&engine.device, bindings.map(|binding| (ShaderStages::COMPUTE, binding)));
        let module = engine.create_shader_module(blit::build_compute_module(transfer, format), ShaderTrust::Trusted);
        let pipeline = engine.create_compute_pipeline(&[Some(&layout)], &module, None, ShaderTrust::Trusted);
        Self::Compute { pipeline, layout, source: source.clone() }
    }
}

fn create_render_pipeline(
    engine: &Engine,
    key: BlitPipelineKey,
    layout: &wgpu::BindGroupLayout,
) -> wgpu::RenderPipeline {
    let module = engine.create_shader_module(blit::build_render_module(key.transfer), ShaderTrust::Trusted);
    let pipeline_layout = engine.create_pipeline_layout(&[Some(layout)]);
    let entry_points = [blit::VERTEX_ENTRY_POINT, key.kind.get_entry_point()];
    key.target.create_pipeline(&engine.device, &pipeline_layout, &module, entry_points, |descriptor| {
        if let Some(fragment) = &mut descriptor.fragment
            && key.rounds_to_bytes
        {
            fragment.compilation_options.constants = &[(blit::ROUNDS_TO_BYTES_CONSTANT, 1.0)];
        }
    })
}
