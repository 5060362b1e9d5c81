//! Plans each frame, and passes its commands to the translator.

use std::ops::Range;

use effuse_compiler::compilation::Compilation;
use effuse_compiler::error::{Error, Result};
use effuse_compiler::limits::MAX_PIXEL_ITERATION_COUNT;
use effuse_plan::{Command, FrameInputs, FramePlanner, ImageId, OutputTarget, PassId, Shape};

use super::capabilities::{adapt_plan, describe_device, describe_output};
use super::loop_limit::LoopLimitReadback;
use super::translator::Translator;
use crate::gpu::engine::{Engine, ShaderTrust};
use crate::gpu::target::Target;

/// A plan on a device.
///
/// A frame is [`Executor::bind_images`], [`Executor::plan_frame`] and [`Executor::record_frame`]. To spread it over
/// several submissions, replace the last with `begin_frame`, `record_pass` for each planned pass, and `end_frame`.
pub struct Executor {
    planner: FramePlanner,
    translator: Translator,
}

/// A pass that runs in the planned frame.
#[derive(Clone, Copy, Debug)]
pub struct PlannedPass {
    /// Its index in the plan.
    pub id: PassId,
    /// The width and height that it writes.
    pub extent: [u32; 2],
    /// The estimated number of simple instructions per pixel.
    pub cost: u32,
    /// Whether it can be recorded as strips of rows, which holds for a render pass with no meshes.
    pub is_divisible: bool,
}

impl Executor {
    /// Validates the plan of `compilation`, and uploads its meshes.
    pub fn new(engine: &Engine, compilation: &Compilation) -> Result<Self> {
        let planner = FramePlanner::new(adapt_plan(engine, compilation.get_plan()), describe_device(engine))?;
        let trust = if compilation.is_plan_trusted() { ShaderTrust::Trusted } else { ShaderTrust::Untrusted };
        let load_triangles = |shape: &Shape| compilation.load_triangles(shape);
        let translator =
            engine.with_error_scope(|| Translator::new(engine, planner.get_plan(), trust, &load_triangles))?;
        Ok(Self { planner, translator })
    }

    /// Returns the value of [`FrameInputs::output`] for `target`.
    pub fn describe_output(&self, target: &Target) -> OutputTarget {
        describe_output(target, self.planner.get_plan().color_space)
    }

    /// Sets the texture of each of the plan's images. It does nothing if they are the same as before.
    pub fn bind_images<'a>(&mut self, views: impl Iterator<Item = &'a wgpu::TextureView> + Clone) {
        let images = &mut self.translator.resources.images;
        if !images.iter().eq(views.clone()) {
            *images = views.cloned().collect();
            self.translator.clear_bind_groups();
            self.planner.invalidate_cache();
        }
    }

    /// Creates the textures and pipelines that a frame with `inputs` needs, so that the frame itself does not have to.
    pub fn prepare(&mut self, inputs: &FrameInputs, target: &Target) -> Result<()> {
        self.poll_loop_limit_flag()?;
        self.planner.plan_resources(inputs)?;
        self.create_resources(target)
    }

    /// Plans a frame, and creates the textures and pipelines that it needs. It records nothing.
    pub fn plan_frame(&mut self, inputs: &FrameInputs, target: &Target) -> Result<()> {
        self.poll_loop_limit_flag()?;
        if self.translator.resources.uniforms.take_abandoned_flag() {
            self.planner.invalidate_cache();
        }
        self.planner.plan_frame(inputs)?;
        self.create_resources(target).inspect_err(|_| self.planner.invalidate_cache())
    }

    /// Returns whether the planned frame may read mip levels of `image` other than 0.
    pub fn needs_mips(&self, image: ImageId) -> bool {
        self.planner.needs_mips(image)
    }

    /// Records all of the planned frame.
    pub fn record_frame(&mut self, encoder: &mut wgpu::CommandEncoder, target: &Target) -> Result<()> {
        self.begin_frame(encoder);
        for (id, commands) in split_into_passes(self.planner.get_commands()) {
            self.translator.record_pass(encoder, self.planner.get_plan(), id, commands, target, None)?;
        }
        self.end_frame();
        Ok(())
    }

    /// Records the part of the planned frame that precedes its passes.
    pub fn begin_frame(&mut self, encoder: &mut wgpu::CommandEncoder) {
        self.translator.record_prologue(encoder, self.planner.get_uniform_words());
    }

    /// Returns the passes that run in the planned frame, in order.
    pub fn list_planned_passes(&self) -> Vec<PlannedPass> {
        let mut planned_passes = Vec::new();
        for (id, _) in split_into_passes(self.planner.get_commands()) {
            let pass = &self.planner.get_plan().passes[id];
            let route = self.planner.get_route(id);
            let is_divisible = route.storage_format.is_none() && pass.get_scene().is_none();
            planned_passes.push(PlannedPass { id, extent: route.viewport.size, cost: pass.cost, is_divisible });
        }
        planned_passes
    }

    /// Records one pass of the planned frame, or nothing if the frame skips it. A pass may be recorded repeatedly.
    ///
    /// `rows` restricts a [divisible](PlannedPass::is_divisible) pass to a strip of its extent. The strips must be
    /// recorded in order, from row 0 to the last row.
    pub fn record_pass(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        pass: PassId,
        target: &Target,
        rows: Option<Range<u32>>,
    ) -> Result<()> {
        match split_into_passes(self.planner.get_commands()).find(|&(id, _)| id == pass) {
            Some((_, commands)) => {
                self.translator.record_pass(encoder, self.planner.get_plan(), pass, commands, target, rows)
            }
            None => Ok(()),
        }
    }

    /// Finishes the planned frame, after its passes have been recorded.
    pub fn end_frame(&mut self) {
        if self.planner.get_commands().last() == Some(&Command::SwapFeedback) {
            self.translator.resources.swap_feedback();
        }
    }

    /// Makes the next frame start feedback from zeros.
    pub fn reset_feedback(&mut self) {
        self.planner.reset_feedback();
        self.translator.resources.cancel_feedback_copies();
    }

    /// Makes the next frame render its cached passes again.
    pub fn invalidate_cache(&mut self) {
        self.planner.invalidate_cache();
    }

    /// Records a copy of the flag that a user's loop sets at its iteration limit, if the plan has such loops.
    pub fn record_loop_limit_readback(&self, encoder: &mut wgpu::CommandEncoder) -> Option<LoopLimitReadback> {
        let flag = self.translator.resources.loop_limit_flag.as_ref()?;
        Some(flag.record_readback(&self.translator.engine, encoder))
    }

    /// Fails if a loop is known to have exceeded its limit in an earlier frame. It does not wait for the GPU.
    pub fn poll_loop_limit_flag(&mut self) -> Result<()> {
        let Some(flag) = &mut self.translator.resources.loop_limit_flag else { return Ok(()) };
        let is_set = flag.poll_readback()?;
        self.report_loop_limit_flag(is_set)
    }

    /// Waits for all submitted frames, and fails if a loop exceeded its limit in any of them.
    pub fn wait_for_loop_limit_flag(&mut self) -> Result<()> {
        let Some(flag) = &self.translator.resources.loop_limit_flag else { return Ok(()) };
        let is_set = flag.wait_for_value(&self.translator.engine)?;
        self.report_loop_limit_flag(is_set)
    }

    /// Fails if `is_set`. It then clears the flag, and invalidates the cached textures, which may be wrong.
    pub fn report_loop_limit_flag(&mut self, is_set: bool) -> Result<()> {
        if !is_set {
            return Ok(());
        }
        self.translator.replace_loop_limit_flag();
        self.planner.invalidate_cache();
        Err(Error::loop_limit_exceeded(MAX_PIXEL_ITERATION_COUNT, "pixel or vertex"))
    }

    /// Runs the planned commands that change resources, then creates the pipelines for the route of every pass.
    fn create_resources(&mut self, target: &Target) -> Result<()> {
        if let Err(error) = self.translator.update_resources(self.planner.get_plan(), self.planner.get_commands()) {
            self.planner.forget_resources();
            return Err(error);
        }
        let plan = self.planner.get_plan();
        for id in plan.passes.iter_indices() {
            self.translator.prepare_pass(plan, id, self.planner.get_route(id), target)?;
        }
        Ok(())
    }
}

/// Returns each pass that `commands` run, with the commands from its first up to the first of the next pass.
fn split_into_passes(commands: &[Command]) -> impl Iterator<Item = (PassId, &[Command])> {
    let groups = commands.chunk_by(|_, next| next.get_started_pass().is_none());
    groups.filter_map(|group| Some((group.first()?.get_started_pass()?, group)))
}
