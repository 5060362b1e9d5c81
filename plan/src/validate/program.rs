//! Validation of the per-frame program and its parameters.

use super::checker::{Checker, ensure, get_item};
use crate::program::{FrameInput, Instruction};

const POINTER_COMPONENT_COUNT: u8 = 3;

impl Checker<'_> {
    pub(super) fn check_program(&self) -> Result<(), String> {
        let value_count = self.plan.parameters.values.len();
        for parameter in &self.plan.parameters.named {
            let name = &parameter.name;
            ensure!(
                parameter.get_range().end <= value_count,
                "the parameter `{name}` exceeds the {value_count} values"
            );
        }
        for instruction in self.plan.program.iter_instructions() {
            self.check_registers(instruction.get_destination())?;
            match *instruction {
                Instruction::Parameter { index, .. } => {
                    let is_in_range = (index as usize) < value_count;
                    ensure!(is_in_range, "parameter value {index} is out of range; there are {value_count}");
                }
                Instruction::Input { input, .. } => self.check_input(input)?,
                Instruction::Math { operands, .. } => self.check_registers(operands)?,
                Instruction::Copy { source, .. } => self.check_registers([source])?,
                Instruction::Loop { condition, .. } => self.check_registers([condition])?,
            }
        }
        Ok(())
    }

    fn check_input(&self, input: FrameInput) -> Result<(), String> {
        match input {
            FrameInput::Pointer(component) => {
                ensure!(component < POINTER_COMPONENT_COUNT, "the pointer has no component {component}");
            }
            FrameInput::ImageSize(image, _) => {
                get_item(&self.plan.images, image, "image")?;
            }
            FrameInput::Time | FrameInput::DeltaTime | FrameInput::FrameIndex | FrameInput::Size(_) => {}
        }
        Ok(())
    }
}
