//! The wgpu calls for each [`Command`].

use std::ops::Range;

use effuse_compiler::assets::TriangleMesh;
use effuse_compiler::error::{Error, Result};
use effuse_plan::frame::{Destination, PassRoute};
use effuse_plan::{Command, IndexVec, PassId, Plan, Shape};

use super::bindings::BindContext;
use super::loop_limit::LoopLimitFlag;
use super::pass::{GpuPass, RenderArea};
use super::resources::Resources;
use crate::gpu::engine::{Engine, ShaderTrust};
use crate::gpu::target::Target;

/// The wgpu objects of one plan. Its methods must be given that plan, and commands that were planned for it.
pub(super) struct Translator {
    pub engine: Engine,
    pub resources: Resources,
    passes: IndexVec<PassId, GpuPass>,
}

impl Translator {
    pub fn new(
        engine: &Engine,
        plan: &Plan,
        trust: ShaderTrust,
        load_triangles: &impl Fn(&Shape) -> Result<TriangleMesh>,
    ) -> Result<Self> {
        let passes = plan.passes.iter().map(|pass| GpuPass::new(engine, plan, pass, trust, load_triangles));
        Ok(Self {
            engine: engine.clone(),
            resources: Resources::new(engine, plan),
            passes: passes.collect::<Result<_>>()?,
        })
    }

    /// Drops the bind groups that may refer to a replaced resource.
    pub fn clear_bind_groups(&mut self) {
        for pass in self.passes.iter_mut() {
            pass.bindings.clear_bind_groups();
        }
    }

    /// Replaces the loop limit flag with a new buffer, which the frames that are still in flight cannot set.
    pub fn replace_loop_limit_flag(&mut self) {
        self.resources.loop_limit_flag = Some(LoopLimitFlag::new(&self.engine));
        self.clear_bind_groups();
    }

    /// Runs the commands that create or change resources, which are the first in `commands`.
    pub fn update_resources(&mut self, plan: &Plan, commands: &[Command]) -> Result<()> {
        let mut has_new_textures = false;
        for &command in commands {
            match command {
                Command::CreateTexture { texture, size } => {
                    self.resources.create_texture(&self.engine, plan, texture, size)?;
                    has_new_textures = true;
                }
                Command::ResizeFeedback { texture, size } => {
                    self.resources.resize_feedback(&self.engine, plan, texture, size)?;
                    has_new_textures = true;
                }
                Command::CreateIntermediateTarget { size, format } => {
                    self.resources.create_intermediate_target(&self.engine, size, format)?;
                }
                Command::SetSampler { pass, binding_index, sampler } => {
                    self.passes[pass].bindings.set_sampler(binding_index, self.engine.get_sampler(sampler));
                }
                _ => break,
            }
        }
        if has_new_textures {
            self.clear_bind_groups();
        }
        Ok(())
    }

    /// Creates the pipelines and attachments that the pass `id` lacks for `route`.
    pub fn prepare_pass(&mut self, plan: &Plan, id: PassId, route: &PassRoute, output: &Target) -> Result<()> {
        let pass = &plan.passes[id];
        if route.destination == Destination::IntermediateTarget {
            self.resources.prepare_present(&self.engine, output, output.get_transfer(plan.color_space))?;
        }
        match route.storage_format {
            Some(format) => self.passes[id].prepare_compute(&self.engine, pass, format, route.transfer),
            None => {
                let target = self.resources.get_storage(route.destination, output)?.into_target()?;
                self.passes[id].prepare_render(&self.engine, pass, &target, route.transfer)
            }
        }
    }

    /// Records the copies that [`Command::ResizeFeedback`] left pending, and runs [`Command::WriteUniforms`].
    pub fn record_prologue(&mut self, encoder: &mut wgpu::CommandEncoder, uniform_words: &[u32]) {
        self.resources.record_feedback_copies(&self.engine, encoder);
        self.resources.uniforms.upload_words(&self.engine, encoder, uniform_words);
    }

    /// Records the `commands` of the pass `id`. `rows` restricts a render pass to a strip of its viewport.
    pub fn record_pass(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        plan: &Plan,
        id: PassId,
        commands: &[Command],
        output: &Target,
        rows: Option<Range<u32>>,
    ) -> Result<()> {
        let Self { engine, resources, passes } = self;
        let pass = &plan.passes[id];
        let gpu_pass = &mut passes[id];
        let mut commands = commands.iter().copied();
        while let Some(command) = commands.next() {
            match command {
                Command::BeginRenderPass { destination, transfer, viewport, clear_color, uniform_offset, .. } => {
                    let target = resources.get_storage(destination, output)?.into_target()?;
                    let rows = rows.clone().unwrap_or(0..viewport.size[1]);
                    let is_last_strip = rows.end >= viewport.size[1];
                    let area = RenderArea { target: &target, viewport, rows, clear_color };
                    let context = BindContext { engine, resources, pass, uniform_offset };
                    let draws = commands.by_ref().take_while(|command| *command != Command::EndRenderPass);
                    gpu_pass.record_render_pass(encoder, &context, &area, transfer, draws)?;
                    if !is_last_strip {
                        return Ok(());
                    }
                }
                Command::Dispatch { destination, format, transfer, workgroup_count, uniform_offset, .. } => {
                    let storage = resources.get_storage(destination, output)?;
                    let context = BindContext { engine, resources, pass, uniform_offset };
                    gpu_pass.record_dispatch(encoder, &context, &storage, format, transfer, workgroup_count)?;
                }
                Command::Present { transfer } => resources.record_present(engine, encoder, output, transfer)?,
                // It follows the last pass, but must run once however often that pass is recorded.
                Command::SwapFeedback => {}
                _ => return Err(Error::Internal(format!("pass {id} has the misplaced command {command:?}"))),
            }
        }
        if let Some(flag) = &mut resources.loop_limit_flag
            && pass.target.is_none()
        {
            flag.request_readback(encoder);
        }
        Ok(())
    }
}
