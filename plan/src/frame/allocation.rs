//! The sizes of the plan's textures and of the intermediate target.

use super::command::Command;
use super::inputs::DeviceCapabilities;
use crate::error::{Error, Result};
use crate::ids::TextureId;
use crate::index::IndexVec;
use crate::limits::MAX_TEXTURE_BYTES;
use crate::plan::Plan;
use crate::program::Registers;
use crate::resource::{Lifetime, TexelFormat};

/// The textures that earlier commands have created.
#[derive(Debug)]
pub(super) struct Allocations {
    /// `None` for a texture that does not exist.
    texture_sizes: IndexVec<TextureId, Option<[u32; 2]>>,
    /// The command that created the intermediate target.
    intermediate_target: Option<Command>,
}

impl Allocations {
    pub fn new(plan: &Plan) -> Self {
        Self { texture_sizes: plan.textures.iter().map(|_| None).collect(), intermediate_target: None }
    }

    /// Forgets the feedback textures, so that the next frame creates them filled with zeros.
    pub fn forget_feedback(&mut self, plan: &Plan) {
        for (id, texture) in plan.textures.iter_indexed() {
            if texture.lifetime == Lifetime::Feedback {
                self.texture_sizes[id] = None;
            }
        }
    }

    /// Appends a command for each texture whose size differs from that in `registers`. On an error nothing changes.
    pub fn resize_textures(
        &mut self,
        plan: &Plan,
        device: &DeviceCapabilities,
        registers: &Registers,
        commands: &mut Vec<Command>,
    ) -> Result<()> {
        check_texture_limits(plan, device, registers)?;
        for (id, texture) in plan.textures.iter_indexed() {
            let size = registers.get_size(texture.size);
            match self.texture_sizes[id].replace(size) {
                Some(old_size) if old_size == size => {}
                Some(_) if texture.lifetime == Lifetime::Feedback => {
                    commands.push(Command::ResizeFeedback { texture: id, size });
                }
                _ => commands.push(Command::CreateTexture { texture: id, size }),
            }
        }
        Ok(())
    }

    /// Appends a command to create the intermediate target, unless it already has this `size` and `format`.
    pub fn require_intermediate_target(&mut self, size: [u32; 2], format: TexelFormat, commands: &mut Vec<Command>) {
        let command = Command::CreateIntermediateTarget { size, format };
        if self.intermediate_target.replace(command) != Some(command) {
            commands.push(command);
        }
    }
}

fn check_texture_limits(plan: &Plan, device: &DeviceCapabilities, registers: &Registers) -> Result<()> {
    let max_dimension = device.max_texture_dimension;
    let mut required_bytes = 0_u64;
    for texture in &plan.textures {
        let size = registers.get_size(texture.size);
        if size.iter().any(|&dimension| dimension > max_dimension) {
            return Err(Error::TextureTooLarge { size, max_dimension });
        }
        let copy_count = texture.lifetime.get_copy_count() as u64;
        required_bytes = required_bytes.saturating_add(texture.format.get_byte_count(size).saturating_mul(copy_count));
    }
    if required_bytes > MAX_TEXTURE_BYTES {
        return Err(Error::TextureMemoryExceeded { required_bytes });
    }
    Ok(())
}
