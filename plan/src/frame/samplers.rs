//! Turns a sampler's mips off while its texture is magnified, which doubles a software adapter's sampling speed.

use super::command::Command;
use crate::ids::{ImageId, PassId};
use crate::pass::Resource;
use crate::plan::Plan;
use crate::program::Registers;
use crate::resource::{Sampler, TextureBinding};

/// A sampler binding whose state depends on the frame.
#[derive(Debug)]
struct DynamicSampler {
    pass: PassId,
    binding_index: usize,
    /// The state that the latest command set.
    current: Option<Sampler>,
}

/// The state of a plan's samplers on the GPU.
#[derive(Debug)]
pub(super) struct SamplerStates(Vec<DynamicSampler>);

impl SamplerStates {
    pub fn new(plan: &Plan) -> Self {
        let mut samplers = Vec::new();
        for (id, pass) in plan.passes.iter_indexed() {
            for (binding_index, binding) in pass.bindings.iter().enumerate() {
                if matches!(binding.resource, Resource::Sampler { is_magnified: Some(_), .. }) {
                    samplers.push(DynamicSampler { pass: id, binding_index, current: None });
                }
            }
        }
        Self(samplers)
    }

    /// Appends a command for each sampler whose state differs from the one that `registers` select.
    pub fn update_samplers(&mut self, plan: &Plan, registers: &Registers, commands: &mut Vec<Command>) {
        for DynamicSampler { pass, binding_index, current } in &mut self.0 {
            let required = resolve_sampler(plan.passes[*pass].bindings[*binding_index].resource, registers);
            if let Some(sampler) = required
                && required != *current
            {
                *current = required;
                commands.push(Command::SetSampler { pass: *pass, binding_index: *binding_index, sampler });
            }
        }
    }
}

/// Returns whether a pass that binds `image` has a sampler that uses mips in the frame of `registers`.
pub(super) fn needs_mips(plan: &Plan, registers: &Registers, image: ImageId) -> bool {
    let image_resource = Resource::Texture(TextureBinding::Image(image));
    let readers = plan.passes.iter().filter(|pass| pass.binds_resource(image_resource));
    let mut bindings = readers.flat_map(|pass| &pass.bindings);
    bindings.any(|binding| resolve_sampler(binding.resource, registers).is_some_and(|sampler| sampler.uses_mips))
}

/// Returns the state of `resource` in the frame of `registers`, if it is a sampler.
fn resolve_sampler(resource: Resource, registers: &Registers) -> Option<Sampler> {
    let Resource::Sampler { sampler, is_magnified } = resource else { return None };
    let is_magnified = is_magnified.is_some_and(|register| registers.is_true(register));
    Some(Sampler { uses_mips: sampler.uses_mips && !is_magnified, ..sampler })
}
