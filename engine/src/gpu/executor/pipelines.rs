//! The pipelines of one pass for one kind of destination.

use effuse_compiler::error::{Error, Result};
use effuse_plan::{IndexVec, Pass, Pipeline, PipelineId, Primitive, TexelFormat, Transfer};

use super::bindings::PassBindings;
use super::geometry::VERTEX_BUFFERS;
use super::resources::Storage;
use super::scene::DEPTH_FORMAT;
use crate::gpu::descriptors::{describe_storage_binding, describe_storage_texture_binding};
use crate::gpu::engine::{Engine, ShaderTrust};
use crate::gpu::target::ColorTargetState;

/// The render stage of a pass, compiled for one attachment state and transfer function.
pub(super) struct RenderVariant {
    pub state: ColorTargetState,
    pub transfer: Transfer,
    pub pipelines: IndexVec<PipelineId, wgpu::RenderPipeline>,
}

impl RenderVariant {
    pub fn new(
        engine: &Engine,
        pass: &Pass,
        bindings: &PassBindings,
        state: ColorTargetState,
        transfer: Transfer,
        trust: ShaderTrust,
    ) -> Result<Self> {
        let (Some(render), Some(wgsl)) = (&pass.render, pass.build_render_wgsl(transfer)) else {
            return Err(Error::Internal(format!("a pass has no render stage for the transfer function `{transfer}`")));
        };
        let module = engine.create_shader_module(wgsl, trust);
        let layout = engine.create_pipeline_layout(&bindings.list_layouts(None));
        let scene = pass.get_scene();
        let sample_count = scene.map_or(state.sample_count, |scene| scene.sample_count);
        let has_depth = scene.is_some_and(|scene| scene.has_depth);

        let mut pipelines = IndexVec::new();
        for pipeline in &render.pipelines {
            let blend = if pipeline.is_blended { Some(wgpu::BlendState::ALPHA_BLENDING) } else { state.blend };
            let pipeline_state = ColorTargetState { blend, sample_count, ..state };
            let entry_points = [pipeline.vertex_entry_point.as_str(), pipeline.fragment_entry_point.as_str()];
            let configure = |descriptor: &mut wgpu::RenderPipelineDescriptor| {
                set_fixed_function_state(descriptor, pipeline, has_depth);
            };
            pipelines.push(pipeline_state.create_pipeline(engine.device(), &layout, &module, entry_points, configure));
        }
        Ok(Self { state, transfer, pipelines })
    }
}

fn set_fixed_function_state(descriptor: &mut wgpu::RenderPipelineDescriptor, pipeline: &Pipeline, has_depth: bool) {
    if pipeline.primitive != Primitive::GeneratedTriangles {
        descriptor.vertex.buffers = &VERTEX_BUFFERS;
    }
    if pipeline.primitive == Primitive::MeshPoints {
        descriptor.primitive.topology = wgpu::PrimitiveTopology::PointList;
    }
    if pipeline.culls_back_faces {
        descriptor.primitive.cull_mode = Some(wgpu::Face::Back);
    }
    if has_depth {
        let comparison = if pipeline.tests_depth { wgpu::CompareFunction::Less } else { wgpu::CompareFunction::Always };
        descriptor.depth_stencil = Some(wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(pipeline.writes_depth),
            depth_compare: Some(comparison),
            stencil: Default::default(),
            bias: Default::default(),
        });
    }
}

/// The compute stage of a pass, compiled for one storage format and transfer function.
pub(super) struct ComputeVariant {
    pub format: TexelFormat,
    pub transfer: Transfer,
    pub pipeline: wgpu::ComputePipeline,
    pub output_group: u32,
    output_binding: u32,
    output_layout: wgpu::BindGroupLayout,
    /// The latest outputs and their bind groups, newest first.
    outputs: Vec<(Storage, wgpu::BindGroup)>,
    /// 2 for a plan's texture, which may be a ping-pong pair. 1 for the host's, whose old ones must not be kept alive.
    max_output_count: usize,
}

impl ComputeVariant {
    pub fn new(
        engine: &Engine,
        pass: &Pass,
        bindings: &PassBindings,
        format: TexelFormat,
        transfer: Transfer,
        trust: ShaderTrust,
    ) -> Result<Self> {
        let (Some(compute), Some(wgsl)) = (&pass.compute, pass.build_compute_wgsl(format, transfer)) else {
            return Err(Error::Internal(format!("a pass has no compute stage for the transfer function `{transfer}`")));
        };
        let ty = match format {
            TexelFormat::Buffer => describe_storage_binding(false),
            _ => describe_storage_texture_binding(format),
        };
        let visibility = wgpu::ShaderStages::COMPUTE;
        let entries = &[wgpu::BindGroupLayoutEntry { binding: compute.output_binding, visibility, ty, count: None }];
        let output_layout =
            engine.device().create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        let layouts = bindings.list_layouts(Some((compute.output_group, &output_layout)));
        let module = engine.create_shader_module(wgsl, trust);
        let pipeline = engine.create_compute_pipeline(&layouts, &module, Some(&compute.entry_point), trust);
        Ok(Self {
            format,
            transfer,
            pipeline,
            output_group: compute.output_group,
            output_binding: compute.output_binding,
            output_layout,
            outputs: Vec::new(),
            max_output_count: if pass.target.is_some() { 2 } else { 1 },
        })
    }

    /// Returns the bind group through which the pipeline writes `storage`, which it creates if necessary.
    pub fn bind_output(&mut self, engine: &Engine, storage: &Storage) -> &wgpu::BindGroup {
        if let Some(index) = self.outputs.iter().position(|(bound_storage, _)| bound_storage == storage) {
            return &self.outputs[index].1;
        }
        let bind_group = engine.device().create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.output_layout,
            entries: &[wgpu::BindGroupEntry { binding: self.output_binding, resource: storage.as_binding() }],
        });
        self.outputs.insert(0, (storage.clone(), bind_group));
        self.outputs.truncate(self.max_output_count);
        &self.outputs[0].1
    }
}
