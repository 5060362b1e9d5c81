//! From a scheduled pass to a pass of the plan.

use effuse_plan::{
    Background, Drawing, IndexVec, Mesh, Pass, Pipeline, PipelineId, Register, RenderStage, Scene, TexelFormat,
};

use super::description::{describe_reason, list_pass_nodes};
use super::entry_points::{self, FastPath, MeshInterface, PassFeatures, RowOrder, mesh, render};
use super::module::{ModuleBuilder, pad_channels};
use crate::assets::{AssetTable, Shape};
use crate::ir::{Dependencies, Ir, MeshStyle, NodeError, Op, ProgramBuilder, SceneDescriptor, ValueId};
use crate::link::LinkedGraph;
use crate::schedule::{Schedule, ScheduledPass, TILE_SIZE};

/// Above this many triangles in a mesh, forwarding uniforms through its vertices costs more than it saves.
const MAX_FORWARDING_TRIANGLE_COUNT: u64 = 4000;

/// Emits one pass. It requests the registers that the pass needs from `program`, and adds its models to `assets`.
pub(super) struct PassEmitter<'a, 'ir> {
    pub ir: &'ir Ir,
    pub linked: &'ir LinkedGraph<'ir>,
    pub schedule: &'a Schedule,
    pub pass: &'a ScheduledPass,
    pub program: &'a mut ProgramBuilder<'ir>,
    pub assets: &'a mut AssetTable,
}

impl PassEmitter<'_, '_> {
    pub fn emit_pass(mut self) -> Result<Pass, NodeError> {
        let Self { ir, linked, schedule, pass, .. } = self;
        let descriptor = &pass.descriptor;
        let extent = descriptor.size.map(|dimension| self.program.request_register(dimension));
        let module = ModuleBuilder::new(ir, linked, schedule, pass).build_module(self.program)?;
        let features = PassFeatures {
            row_order: self.get_row_order(),
            uniforms: &module.uniforms,
            forwarded_uniform_count: if self.should_forward_uniforms() { module.fragment_uniform_count } else { 0 },
            fast_path: self.get_fast_path(),
            uses_quads: pass.values.iter().any(|&id| ir[id].dependencies.intersects(Dependencies::QUAD)),
            reports_loop_limit: module.reports_loop_limit,
            meshes: &module.meshes,
        };

        let is_scene = descriptor.find_scene(ir).is_some();
        let writes_buffer = pass.target.is_some_and(|id| schedule.textures[id].format == TexelFormat::Buffer);
        let transfers = Pass::list_required_transfers(pass.target, is_scene);
        let shader = entry_points::emit_shader(module.code, &features, transfers);
        let render = if writes_buffer { None } else { Some(self.emit_render_stage(&features)) };
        let compute = if is_scene { None } else { Some(entry_points::emit_compute_stage(&features, writes_buffer)) };
        let is_hoisted = descriptor.target.is_some_and(|target| matches!(ir[target].op, Op::HoistedTexture { .. }));
        Ok(Pass {
            reason: describe_reason(ir, linked, descriptor),
            nodes: list_pass_nodes(ir, linked, pass),
            cost: pass.cost,
            is_fallback: descriptor.is_fallback,
            is_helper: descriptor.is_fallback || is_hoisted,
            target: pass.target,
            extent,
            condition: descriptor.condition.map(|condition| self.program.request_register(condition)),
            producers: pass.producers.clone(),
            uniforms: module.uniforms,
            bindings: module.bindings,
            shader,
            render,
            compute,
        })
    }

    fn get_row_order(&self) -> RowOrder {
        match self.pass.target {
            None => RowOrder::Output,
            Some(_) if self.pass.descriptor.find_scene(self.ir).is_some() => RowOrder::TopFirst,
            Some(_) => RowOrder::BottomFirst,
        }
    }

    fn get_fast_path(&self) -> FastPath {
        match self.pass.descriptor.fast_path {
            None => FastPath::None,
            Some(_) if self.schedule.device.is_software => FastPath::SeparateDraw,
            Some(_) => FastPath::Branch,
        }
    }

    /// A software adapter checks the bounds of each uniform that it reads in each pixel, but not those of a varying.
    fn should_forward_uniforms(&self) -> bool {
        let is_dense = |style: &MeshStyle| {
            matches!(style.shape, Shape::Model(_)) || style.shape.count_triangles() > MAX_FORWARDING_TRIANGLE_COUNT
        };
        let has_dense_mesh =
            self.pass.descriptor.find_scene(self.ir).is_some_and(|scene| scene.meshes.iter().any(is_dense));
        self.schedule.device.is_software && self.schedule.is_optimized && !has_dense_mesh
    }

    fn emit_render_stage(&mut self, features: &PassFeatures) -> RenderStage {
        let descriptor = &self.pass.descriptor;
        let mut pipelines = IndexVec::new();
        let drawing = match (descriptor.find_scene(self.ir), &descriptor.fast_path) {
            (Some(scene), _) => Drawing::Scene(self.emit_scene(scene, features.meshes, &mut pipelines)),
            (None, Some(fast_path)) if features.fast_path == FastPath::SeparateDraw => Drawing::Tiles {
                tile_size: TILE_SIZE,
                full_pipeline: pipelines.push(render::describe_full_tile_pipeline()),
                fast_path_pipeline: pipelines.push(render::describe_fast_tile_pipeline()),
                fast_path_color: self.request_constant_color(&fast_path.color),
            },
            (None, _) => Drawing::Fullscreen { pipeline: pipelines.push(render::describe_fullscreen_pipeline()) },
        };
        RenderStage { code: render::emit_render_code(features), pipelines, drawing }
    }

    fn emit_scene(
        &mut self,
        scene: &SceneDescriptor,
        interfaces: &[MeshInterface],
        pipelines: &mut IndexVec<PipelineId, Pipeline>,
    ) -> Scene {
        let background = match self.request_constant_color(&self.pass.descriptor.color) {
            Some(color) => Background::Color(color),
            None => Background::Pipeline(pipelines.push(render::describe_fullscreen_pipeline())),
        };
        let mut meshes = IndexVec::new();
        for (index, (style, interface)) in scene.meshes.iter().zip(interfaces).enumerate() {
            let pipeline = pipelines.push(Pipeline {
                culls_back_faces: style.is_culled(),
                is_blended: style.is_blended,
                tests_depth: style.tests_depth,
                writes_depth: style.writes_depth,
                ..mesh::describe_mesh_pipeline(index)
            });
            let mut loop_check_pipeline = None;
            if interface.has_user_loop {
                loop_check_pipeline = Some(pipelines.push(mesh::describe_loop_check_pipeline(index)));
            }
            meshes.push(Mesh {
                shape: style.shape.map_file(|file| self.assets.intern_asset(file, None)),
                pipeline,
                draws_back_first: style.draws_back_first,
                is_mirrored: style.is_mirrored.map(|id| self.program.request_register(id)),
                loop_check_pipeline,
            });
        }
        // A depth buffer has an effect only if one mesh writes it and one tests it.
        let has_depth =
            scene.meshes.iter().any(|style| style.tests_depth) && scene.meshes.iter().any(|style| style.writes_depth);
        Scene { background, sample_count: scene.sample_count, has_depth, meshes }
    }

    /// Returns the registers of `channels`, if they are the same in every pixel.
    fn request_constant_color(&mut self, channels: &[ValueId]) -> Option<[Register; 4]> {
        let is_constant = channels.iter().all(|&id| self.ir.is_per_frame(id));
        is_constant.then(|| pad_channels(channels).map(|id| self.program.request_register(id)))
    }
}
