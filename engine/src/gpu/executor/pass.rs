//! One pass on the device, and the recording of its render or compute pass.

use std::ops::Range;

use effuse_compiler::assets::TriangleMesh;
use effuse_compiler::error::{Error, Result};
use effuse_plan::frame::{ClearColor, Viewport};
use effuse_plan::{Command, IndexVec, MeshId, Pass, Plan, Shape, TexelFormat, Transfer};

use super::bindings::{BindContext, PassBindings};
use super::geometry::Geometry;
use super::pipelines::{ComputeVariant, RenderVariant};
use super::resources::{Storage, create_missing_error};
use super::scene::SceneAttachments;
use crate::gpu::descriptors::get_texture_size;
use crate::gpu::engine::{Engine, ShaderTrust};
use crate::gpu::target::Target;

pub(super) struct GpuPass {
    pub bindings: PassBindings,
    trust: ShaderTrust,
    render_variants: Vec<RenderVariant>,
    compute_variants: Vec<ComputeVariant>,
    /// Empty unless the pass draws a scene, like `attachments`.
    meshes: IndexVec<MeshId, Geometry>,
    attachments: SceneAttachments,
}

/// The pixels that a render pass writes.
pub(super) struct RenderArea<'a> {
    pub target: &'a Target,
    pub viewport: Viewport,
    /// The rows to write, counted from the viewport's first.
    pub rows: Range<u32>,
    pub clear_color: Option<ClearColor>,
}

impl GpuPass {
    pub fn new(
        engine: &Engine,
        plan: &Plan,
        pass: &Pass,
        trust: ShaderTrust,
        load_triangles: &impl Fn(&Shape) -> Result<TriangleMesh>,
    ) -> Result<Self> {
        let mut meshes = IndexVec::new();
        for mesh in pass.get_scene().into_iter().flat_map(|scene| &scene.meshes) {
            meshes.push(Geometry::new(engine, load_triangles(&mesh.shape)?, mesh.is_reversible())?);
        }
        Ok(Self {
            bindings: PassBindings::new(engine, plan, pass),
            trust,
            render_variants: Vec::new(),
            compute_variants: Vec::new(),
            meshes,
            attachments: SceneAttachments::default(),
        })
    }

    /// Creates the render pipelines and attachments for `target`, unless they exist.
    pub fn prepare_render(&mut self, engine: &Engine, pass: &Pass, target: &Target, transfer: Transfer) -> Result<()> {
        if self.find_render_variant(target, transfer).is_none() {
            let create_variant =
                || RenderVariant::new(engine, pass, &self.bindings, target.get_state(), transfer, self.trust);
            self.render_variants.push(engine.with_error_scope(create_variant)?);
        }
        match pass.get_scene() {
            Some(scene) => self.attachments.resize_attachments(engine, scene, target),
            None => Ok(()),
        }
    }

    /// Creates the compute pipeline for `format`, unless it exists.
    pub fn prepare_compute(
        &mut self,
        engine: &Engine,
        pass: &Pass,
        format: TexelFormat,
        transfer: Transfer,
    ) -> Result<()> {
        if self.find_compute_variant(format, transfer).is_none() {
            let create_variant = || ComputeVariant::new(engine, pass, &self.bindings, format, transfer, self.trust);
            self.compute_variants.push(engine.with_error_scope(create_variant)?);
        }
        Ok(())
    }

    /// Records a render pass that consists of `draws`.
    pub fn record_render_pass(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        context: &BindContext,
        area: &RenderArea,
        transfer: Transfer,
        draws: impl Iterator<Item = Command>,
    ) -> Result<()> {
        let mut render_pass = self.begin_render_pass(encoder, area);
        self.bindings.bind_groups(context, |number, bind_group| render_pass.set_bind_group(number, bind_group, &[]))?;
        let variant = self.find_render_variant(area.target, transfer);
        let pipelines = &variant.ok_or_else(|| create_missing_error("a render pipeline"))?.pipelines;
        for command in draws {
            match command {
                Command::Draw { pipeline, vertex_count, instance } => {
                    render_pass.set_pipeline(&pipelines[pipeline]);
                    render_pass.draw(0..vertex_count, instance..instance + 1);
                }
                Command::DrawMesh { pipeline, mesh, winding } => {
                    render_pass.set_pipeline(&pipelines[pipeline]);
                    self.meshes[mesh].draw_triangles(&mut render_pass, winding);
                }
                Command::DrawMeshVertices { pipeline, mesh } => {
                    render_pass.set_pipeline(&pipelines[pipeline]);
                    self.meshes[mesh].draw_vertices(&mut render_pass);
                }
                _ => return Err(Error::Internal(format!("a render pass has the misplaced command {command:?}"))),
            }
        }
        Ok(())
    }

    /// Records a compute pass that writes `storage`, whose format is `format`.
    pub fn record_dispatch(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        context: &BindContext,
        storage: &Storage,
        format: TexelFormat,
        transfer: Transfer,
        [x_count, y_count]: [u32; 2],
    ) -> Result<()> {
        let mut compute_pass = encoder.begin_compute_pass(&Default::default());
        let variant = self.find_compute_variant(format, transfer);
        let variant = variant.ok_or_else(|| create_missing_error("a compute pipeline"))?;
        compute_pass.set_pipeline(&variant.pipeline);
        compute_pass.set_bind_group(variant.output_group, variant.bind_output(context.engine, storage), &[]);
        self.bindings
            .bind_groups(context, |number, bind_group| compute_pass.set_bind_group(number, bind_group, &[]))?;
        compute_pass.dispatch_workgroups(x_count, y_count, 1);
        Ok(())
    }

    fn find_render_variant(&self, target: &Target, transfer: Transfer) -> Option<&RenderVariant> {
        let state = target.get_state();
        self.render_variants.iter().find(|variant| variant.state == state && variant.transfer == transfer)
    }

    fn find_compute_variant(&mut self, format: TexelFormat, transfer: Transfer) -> Option<&mut ComputeVariant> {
        self.compute_variants.iter_mut().find(|variant| variant.format == format && variant.transfer == transfer)
    }

    fn begin_render_pass<'e>(&self, encoder: &'e mut wgpu::CommandEncoder, area: &RenderArea) -> wgpu::RenderPass<'e> {
        // A clear affects the whole attachment, so a later strip would erase the earlier ones.
        let load = match area.clear_color {
            Some(ClearColor([r, g, b, a])) if area.rows.start == 0 => wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
            _ => wgpu::LoadOp::Load,
        };
        let view = &area.target.view;
        let mut render_pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(self.attachments.describe_color_attachment(view, load))],
            depth_stencil_attachment: self.attachments.describe_depth_attachment(),
            ..Default::default()
        });
        let Viewport { origin: [x, y], size: [width, height] } = area.viewport;
        if area.viewport.size != get_texture_size(view.texture()) || area.rows != (0..height) {
            render_pass.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
            render_pass.set_scissor_rect(x, y + area.rows.start, width, area.rows.len() as u32);
        }
        render_pass
    }
}
