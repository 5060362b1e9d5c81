//! Creates textures, shaders, pipelines and bind groups on an engine's device.

use std::sync::PoisonError;

use effuse_compiler::error::Result;
use effuse_compiler::limits;
use effuse_plan::Stage;
use effuse_plan::{Sampler, TexelFormat};
use wgpu::{TextureFormat, TextureUsages};

use super::Engine;
use crate::gpu::descriptors::{describe_sampler, describe_texture, to_texture_format};

/// Whether a shader may run without wgpu's bounds checks, loop bounds and zeroing of workgroup memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::gpu) enum ShaderTrust {
    /// The compiler generated it, and nothing has changed it or its bindings since.
    Trusted,
    Untrusted,
}

impl Engine {
    pub(in crate::gpu) fn get_max_texture_dimension(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d.min(limits::MAX_FRAME_DIMENSION)
    }

    pub(in crate::gpu) fn check_texture_size(&self, size: [u32; 2]) -> Result<()> {
        let max_dimension = self.get_max_texture_dimension();
        if size.iter().any(|&dimension| dimension > max_dimension) {
            return Err(effuse_plan::Error::TextureTooLarge { size, max_dimension }.into());
        }
        Ok(())
    }

    pub(in crate::gpu) fn create_texture(
        &self,
        size: [u32; 2],
        format: TextureFormat,
        usage: TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&describe_texture(size, format, usage))
    }

    /// Creates a texture that any pass can write and read, with `extra_usage` besides.
    pub(in crate::gpu) fn create_render_texture(
        &self,
        size: [u32; 2],
        format: TexelFormat,
        extra_usage: TextureUsages,
    ) -> wgpu::TextureView {
        let write_usage = if format.is_32_bit() && !self.can_render_floats() {
            TextureUsages::STORAGE_BINDING
        } else if self.get_stage() == Stage::Compute {
            TextureUsages::STORAGE_BINDING | TextureUsages::RENDER_ATTACHMENT
        } else {
            TextureUsages::RENDER_ATTACHMENT
        };
        let usage = extra_usage | write_usage | TextureUsages::TEXTURE_BINDING;
        self.create_texture(size, to_texture_format(format), usage).create_view(&Default::default())
    }

    pub(in crate::gpu) fn create_shader_module(&self, wgsl: String, trust: ShaderTrust) -> wgpu::ShaderModule {
        let descriptor = wgpu::ShaderModuleDescriptor { label: None, source: wgpu::ShaderSource::Wgsl(wgsl.into()) };
        if trust == ShaderTrust::Untrusted {
            return self.device.create_shader_module(descriptor);
        }
        let checks = wgpu::ShaderRuntimeChecks {
            bounds_checks: false,
            force_loop_bounding: false,
            ..wgpu::ShaderRuntimeChecks::checked()
        };
        #[expect(unsafe_code, reason = "the checks would cost time in every pixel and guard nothing")]
        // SAFETY: The compiler leaves no arrays to index, clamps every texel that it loads, and bounds every loop:
        // the library's by their counts, which the test `every_library_loop_is_bounded` checks, and users' by a
        // counter of its own.
        unsafe {
            self.device.create_shader_module_trusted(descriptor, checks)
        }
    }

    pub(in crate::gpu) fn create_pipeline_layout(
        &self,
        bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
    ) -> wgpu::PipelineLayout {
        self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() })
    }

    /// Creates the pipeline for `entry_point`, or for the only compute entry point of `module` if it is `None`.
    pub(in crate::gpu) fn create_compute_pipeline(
        &self,
        bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
        module: &wgpu::ShaderModule,
        entry_point: Option<&str>,
        trust: ShaderTrust,
    ) -> wgpu::ComputePipeline {
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some("effuse"),
            layout: Some(&self.create_pipeline_layout(bind_group_layouts)),
            module,
            entry_point,
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: trust == ShaderTrust::Untrusted,
                ..Default::default()
            },
            cache: None,
        })
    }

    /// Returns the device's sampler for `sampler`, which the first call creates.
    pub(in crate::gpu) fn get_sampler(&self, sampler: Sampler) -> wgpu::Sampler {
        let mut samplers = self.shared.samplers.lock().unwrap_or_else(PoisonError::into_inner);
        samplers.entry(sampler).or_insert_with(|| self.device.create_sampler(&describe_sampler(sampler))).clone()
    }

    /// Creates a bind group whose binding numbers are the positions in `resources`.
    pub(in crate::gpu) fn create_bind_group<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }
}
