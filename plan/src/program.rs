//! The per-frame program: the values that do not depend on position, computed on the CPU in `f64`.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::ids::{ImageId, Register};
use crate::limits::MAX_FRAME_ITERATION_COUNT;
use crate::math_op::MathOp;
use crate::named_enum::define_named_enum;
use crate::scalar_type::ScalarType;

define_named_enum! {
    /// A screen axis. `axis as usize` indexes a position or a size.
    pub enum Axis {
        /// Horizontal.
        X = "x",
        /// Vertical.
        Y = "y",
    }
}

impl Axis {
    /// Both axes, in index order.
    pub const BOTH: [Self; 2] = [Self::X, Self::Y];
}

/// A number that the host provides for each frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FrameInput {
    /// The time in seconds.
    #[serde(rename = "time")]
    Time,
    /// The seconds since the previous frame.
    #[serde(rename = "delta_time")]
    DeltaTime,
    /// The number of earlier frames.
    #[serde(rename = "frame_index")]
    FrameIndex,
    /// The output's width or height in pixels.
    #[serde(rename = "size")]
    Size(Axis),
    /// A component of the pointer's state: 0 is u, 1 is v, and 2 is whether it is pressed.
    #[serde(rename = "pointer")]
    Pointer(u8),
    /// An image's width or height in pixels.
    #[serde(rename = "image_size")]
    ImageSize(ImageId, Axis),
}

/// One statement of a [`Program`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Instruction {
    /// Reads one of the parameter values.
    #[serde(rename = "parameter")]
    Parameter {
        /// Receives the value.
        destination: Register,
        /// An index into [`Parameters::values`](crate::Parameters::values).
        index: u32,
    },
    /// Reads a frame input.
    #[serde(rename = "input")]
    Input {
        /// Receives the value.
        destination: Register,
        /// The input to read.
        input: FrameInput,
    },
    /// Applies [`MathOp::evaluate`].
    #[serde(rename = "math")]
    Math {
        /// Receives the result.
        destination: Register,
        /// The operation.
        op: MathOp,
        /// The type of the operands. For a select, the type of its two values.
        operand_type: ScalarType,
        /// An operation with fewer than three operands repeats its last one.
        operands: [Register; 3],
    },
    /// Copies a register.
    #[serde(rename = "copy")]
    Copy {
        /// Receives the value.
        destination: Register,
        /// The register to read.
        source: Register,
    },
    /// `loop { header; if !condition { break; } body }`.
    #[serde(rename = "loop")]
    Loop {
        /// Computes `condition`, at the start of each iteration.
        header: Vec<Instruction>,
        /// The loop continues while this register is not 0.
        condition: Register,
        /// Computes the values for the next iteration.
        body: Vec<Instruction>,
    },
}

impl Instruction {
    /// Returns the register that the instruction writes, or `None` for a loop.
    pub fn get_destination(&self) -> Option<Register> {
        match *self {
            Self::Parameter { destination, .. }
            | Self::Input { destination, .. }
            | Self::Math { destination, .. }
            | Self::Copy { destination, .. } => Some(destination),
            Self::Loop { .. } => None,
        }
    }
}

/// The value of every [`Register`] of a program.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Registers(#[serde(with = "crate::floats")] pub Vec<f64>);

impl Registers {
    /// Returns whether the boolean in `register` is true.
    #[inline]
    pub fn is_true(&self, register: Register) -> bool {
        self[register] != 0.0
    }

    /// Returns the width and the height in `registers` as pixel counts of at least 1.
    pub fn get_size(&self, registers: [Register; 2]) -> [u32; 2] {
        registers.map(|register| (self[register] as u32).max(1))
    }
}

impl Index<Register> for Registers {
    type Output = f64;

    #[inline]
    fn index(&self, register: Register) -> &f64 {
        &self.0[register.to_index()]
    }
}

impl IndexMut<Register> for Registers {
    #[inline]
    fn index_mut(&mut self, register: Register) -> &mut f64 {
        &mut self.0[register.to_index()]
    }
}

/// The code that computes a frame's uniforms, texture sizes and pass conditions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Program {
    /// The registers before the first instruction. A constant is a register that no instruction writes.
    pub initial_registers: Registers,
    /// The instructions, in execution order.
    pub instructions: Vec<Instruction>,
}

impl Program {
    /// Runs the program, leaving its results in `registers`, whose allocation it reuses.
    ///
    /// # Panics
    /// If an index is out of range, which [`Plan::validate`](crate::Plan::validate) rules out for a plan's program and
    /// parameter values.
    pub fn run(
        &self,
        parameters: &[f64],
        get_input: impl Fn(FrameInput) -> f64,
        registers: &mut Registers,
    ) -> Result<()> {
        registers.0.clone_from(&self.initial_registers.0);
        Interpreter { parameters, get_input, registers, iteration_count: 0 }.execute_block(&self.instructions)
    }

    /// Returns every instruction, including those inside loops, in no particular order.
    pub fn iter_instructions(&self) -> impl Iterator<Item = &Instruction> {
        let mut pending: Vec<&Instruction> = self.instructions.iter().collect();
        std::iter::from_fn(move || {
            let instruction = pending.pop()?;
            if let Instruction::Loop { header, body, .. } = instruction {
                pending.extend(header.iter().chain(body));
            }
            Some(instruction)
        })
    }
}

struct Interpreter<'a, F> {
    parameters: &'a [f64],
    get_input: F,
    registers: &'a mut Registers,
    /// The total over all loops.
    iteration_count: u32,
}

impl<F: Fn(FrameInput) -> f64> Interpreter<'_, F> {
    fn execute_block(&mut self, instructions: &[Instruction]) -> Result<()> {
        for instruction in instructions {
            match *instruction {
                Instruction::Parameter { destination, index } => {
                    self.registers[destination] = self.parameters[index as usize];
                }
                Instruction::Input { destination, input } => self.registers[destination] = (self.get_input)(input),
                Instruction::Math { destination, op, operand_type, operands } => {
                    let operand_values = operands.map(|operand| self.registers[operand]);
                    self.registers[destination] = op.evaluate(operand_type, operand_values);
                }
                Instruction::Copy { destination, source } => self.registers[destination] = self.registers[source],
                Instruction::Loop { ref header, condition, ref body } => self.execute_loop(header, condition, body)?,
            }
        }
        Ok(())
    }

    fn execute_loop(&mut self, header: &[Instruction], condition: Register, body: &[Instruction]) -> Result<()> {
        loop {
            self.execute_block(header)?;
            if !self.registers.is_true(condition) {
                return Ok(());
            }
            self.execute_block(body)?;
            self.iteration_count += 1;
            if self.iteration_count > MAX_FRAME_ITERATION_COUNT {
                return Err(Error::LoopLimitExceeded);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs `while count < parameters[0] { count += 1 }`, and returns the count.
    fn count_to(bound: f64) -> Result<f64> {
        let [count, one, limit, is_below] = [0, 1, 2, 3].map(Register::from_index);
        let create_math = |destination, op, operand| Instruction::Math {
            destination,
            op,
            operand_type: ScalarType::Float,
            operands: [count, operand, operand],
        };
        let program = Program {
            initial_registers: Registers(vec![0.0, 1.0, 0.0, 0.0]),
            instructions: vec![
                Instruction::Parameter { destination: limit, index: 0 },
                Instruction::Loop {
                    header: vec![create_math(is_below, MathOp::Less, limit)],
                    condition: is_below,
                    body: vec![create_math(count, MathOp::Add, one)],
                },
            ],
        };
        let mut registers = Registers::default();
        program.run(&[bound], |_| 0.0, &mut registers)?;
        Ok(registers[count])
    }

    #[test]
    fn loop_runs_until_its_condition_is_false() {
        assert_eq!(count_to(0.0).unwrap(), 0.0);
        assert_eq!(count_to(4.5).unwrap(), 5.0);
    }

    #[test]
    fn endless_loop_is_an_error() {
        assert!(matches!(count_to(f64::INFINITY), Err(Error::LoopLimitExceeded)));
    }

    #[test]
    fn non_finite_registers_survive_json() {
        let json = r#"[0.1,-0.0,"NaN","Infinity","-Infinity"]"#;
        let registers: Registers = serde_json::from_str(json).unwrap();
        assert!(registers.0[2].is_nan());
        assert_eq!(registers.0[3..], [f64::INFINITY, f64::NEG_INFINITY]);
        assert_eq!(serde_json::to_string(&registers).unwrap(), json);
    }
}
