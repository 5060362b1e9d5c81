//! The state between frames, and the order of the steps that plan one.

use serde::Serialize;

use super::allocation::Allocations;
use super::command::{Command, Destination};
use super::inputs::{DeviceCapabilities, FrameInputs};
use super::recording::PassRecorder;
use super::routing::{PassRoute, Router};
use super::samplers::{self, SamplerStates};
use super::selection::{self, PassState};
use super::uniforms::UniformBuffer;
use crate::error::{Error, Result};
use crate::ids::{ImageId, PassId};
use crate::index::IndexVec;
use crate::plan::Plan;
use crate::program::Registers;

/// Turns each frame's inputs into [`Command`]s.
///
/// The commands depend only on the plan, the device's capabilities and the sequence of calls. Once its buffers have
/// grown to fit a frame, the planner allocates no memory.
#[derive(Debug)]
pub struct FramePlanner {
    plan: Plan,
    device: DeviceCapabilities,
    allocations: Allocations,
    samplers: SamplerStates,
    uniforms: UniformBuffer,
    /// Whether the cached textures hold the results for the contents of `uniforms`.
    is_cache_valid: bool,
    registers: Registers,
    passes: IndexVec<PassId, PassState>,
    commands: Vec<Command>,
}

/// The inputs and results of one frame. Another implementation of the planner is tested by comparing their JSON.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct FrameTrace<'a> {
    /// What was planned.
    pub inputs: FrameInputs<'a>,
    /// The results of the plan's program.
    pub registers: &'a Registers,
    /// The frame's commands.
    pub commands: &'a [Command],
    /// The contents of the uniform buffer.
    pub uniform_words: &'a [u32],
}

impl FramePlanner {
    /// Validates `plan`, and returns a planner for which no resource exists yet.
    pub fn new(plan: Plan, device: DeviceCapabilities) -> Result<Self> {
        plan.validate()?;
        let alignment = device.uniform_alignment;
        if !alignment.is_power_of_two() || !(4..=256).contains(&alignment) {
            let message = format!("`uniform_alignment` must be a power of two from 4 to 256, got {alignment}");
            return Err(Error::InvalidInput(message));
        }
        Ok(Self {
            allocations: Allocations::new(&plan),
            samplers: SamplerStates::new(&plan),
            uniforms: UniformBuffer::new(&plan, alignment),
            is_cache_valid: false,
            registers: plan.program.initial_registers.clone(),
            passes: vec![PassState::default(); plan.passes.len()].into(),
            commands: Vec::new(),
            plan,
            device,
        })
    }

    /// Returns the commands of the next frame. After an error no command has to run.
    pub fn plan_frame(&mut self, inputs: &FrameInputs) -> Result<&[Command]> {
        self.plan_resources(inputs)?;
        self.append_pass_commands(inputs);
        Ok(&self.commands)
    }

    /// Like [`FramePlanner::plan_frame`], for a runtime that has computed the `registers` of the plan's program itself.
    pub fn plan_frame_with_registers(&mut self, inputs: &FrameInputs, registers: &[f64]) -> Result<&[Command]> {
        self.check_inputs(inputs)?;
        check_length("registers", registers.len(), self.registers.0.len())?;
        self.registers.0.copy_from_slice(registers);
        self.collect_resource_commands(inputs)?;
        self.append_pass_commands(inputs);
        Ok(&self.commands)
    }

    /// Like [`FramePlanner::plan_frame`], but returns everything that the frame computed.
    pub fn trace_frame<'a>(&'a mut self, inputs: &FrameInputs<'a>) -> Result<FrameTrace<'a>> {
        self.plan_frame(inputs)?;
        Ok(FrameTrace {
            inputs: *inputs,
            registers: &self.registers,
            commands: &self.commands,
            uniform_words: &self.uniforms.words,
        })
    }

    /// Returns only the commands that create the resources for `inputs`, so that a later frame need not.
    pub fn plan_resources(&mut self, inputs: &FrameInputs) -> Result<&[Command]> {
        self.check_inputs(inputs)?;
        self.plan.program.run(inputs.parameters, |input| inputs.get_value(input), &mut self.registers)?;
        self.collect_resource_commands(inputs)?;
        Ok(&self.commands)
    }

    /// Returns the plan that it executes.
    pub fn get_plan(&self) -> &Plan {
        &self.plan
    }

    /// Returns the commands that were planned last.
    pub fn get_commands(&self) -> &[Command] {
        &self.commands
    }

    /// Returns the data for the latest [`Command::WriteUniforms`].
    pub fn get_uniform_words(&self) -> &[u32] {
        &self.uniforms.words
    }

    /// Returns the latest route of `pass`. A pass that does not run has one too, so that an executor can create its
    /// pipelines before a frame needs them.
    pub fn get_route(&self, pass: PassId) -> &PassRoute {
        &self.passes[pass].route
    }

    /// Returns whether the latest frame may read mip levels of `image` other than 0.
    pub fn needs_mips(&self, image: ImageId) -> bool {
        samplers::needs_mips(&self.plan, &self.registers, image)
    }

    /// Makes the next frame start feedback from zeros.
    pub fn reset_feedback(&mut self) {
        self.allocations.forget_feedback(&self.plan);
    }

    /// Makes the next frame render the cached textures again. Call it if a frame's passes were never submitted.
    pub fn invalidate_cache(&mut self) {
        self.is_cache_valid = false;
    }

    /// Makes the next frame create all resources again. Call it if a command that creates one has failed.
    pub fn forget_resources(&mut self) {
        self.allocations = Allocations::new(&self.plan);
        self.samplers = SamplerStates::new(&self.plan);
    }

    fn check_inputs(&self, inputs: &FrameInputs) -> Result<()> {
        check_length("parameters", inputs.parameters.len(), self.plan.parameters.values.len())?;
        check_length("images", inputs.images.len(), self.plan.images.len())?;
        let [width, height] = inputs.output.viewport.size;
        if width == 0 || height == 0 {
            return Err(Error::InvalidInput(format!("the output must have pixels, got {width}x{height}")));
        }
        Ok(())
    }

    /// Starts a new list of commands with those that change resources, and routes the passes.
    fn collect_resource_commands(&mut self, inputs: &FrameInputs) -> Result<()> {
        let Self { plan, device, registers, commands, .. } = self;
        commands.clear();
        self.allocations.resize_textures(plan, device, registers, commands)?;
        self.samplers.update_samplers(plan, registers, commands);
        if !commands.is_empty() {
            self.is_cache_valid = false;
        }

        let router = Router::new(plan, device, registers, &inputs.output);
        if let Some(format) = router.intermediate_format {
            self.allocations.require_intermediate_target(inputs.output.viewport.size, format, commands);
        }
        for (id, pass) in plan.passes.iter_indexed() {
            self.passes[id] = PassState::new(router.route_pass(pass));
        }
        Ok(())
    }

    fn append_pass_commands(&mut self, inputs: &FrameInputs) {
        let Self { plan, registers, uniforms, passes, commands, .. } = self;
        for (id, pass) in plan.passes.iter_indexed() {
            let has_changed = uniforms.write_block(id, pass, &passes[id].route, registers);
            passes[id].is_stale = has_changed || !self.is_cache_valid;
        }
        self.is_cache_valid = true;
        commands.push(Command::WriteUniforms);

        selection::select_passes(plan, inputs.images, passes);
        for (id, state) in passes.iter_indexed().filter(|(_, state)| state.is_selected) {
            let mut recorder = PassRecorder {
                id,
                route: state.route,
                uniform_offset: uniforms.get_offset(id),
                is_software: self.device.is_software,
                registers,
                commands,
            };
            recorder.record_pass(&plan.passes[id]);
            if state.route.destination == Destination::IntermediateTarget {
                commands.push(Command::Present { transfer: inputs.output.transfer });
            }
        }
        if plan.has_feedback() {
            commands.push(Command::SwapFeedback);
        }
    }
}

fn check_length(name: &str, actual: usize, expected: usize) -> Result<()> {
    if actual != expected {
        return Err(Error::InvalidInput(format!("`{name}` must have {expected} elements, got {actual}")));
    }
    Ok(())
}
