//! Computes values at compile time, for the current parameters and a typical frame.

use effuse_plan::{Axis, FrameInput, Program, Register, Registers};
use rustc_hash::FxHashMap;

use super::arena::Ir;
use super::dependencies::Dependencies;
use super::ids::ValueId;
use super::op::Op;
use super::program_builder::ProgramBuilder;

const TYPICAL_FRAME_RATE: f64 = 60.0;
/// At the center, and not pressed.
const TYPICAL_POINTER: [f64; 3] = [0.5, 0.5, 0.0];

/// Evaluates a fixed set of values for any parameters, time and pixel.
pub(crate) struct Evaluator {
    program: Program,
    value_registers: FxHashMap<ValueId, Register>,
    /// The register of each pixel coordinate that the program reads.
    pixel_registers: Vec<(Axis, Register)>,
    results: Registers,
}

impl Evaluator {
    /// The size that it assumes for the output and for every image.
    pub const TYPICAL_SIZE: [f64; 2] = [1920.0, 1080.0];

    /// Prepares to evaluate `values`, which may depend on the pixel.
    ///
    /// # Panics
    ///
    /// If a value depends on something that only a shader has, such as a texture.
    pub fn new(ir: &Ir, values: &[ValueId]) -> Self {
        let mut builder = ProgramBuilder::new(ir);
        for &id in values {
            builder.request_register(id);
        }
        let program = builder.build_program().expect("the caller passes only values that the CPU can compute");
        let mut pixel_registers = Vec::new();
        for (&id, &register) in &builder.registers {
            if let Op::Variable(variable) = ir[id].op
                && let Some(axis) = variable.get_pixel_axis()
            {
                pixel_registers.push((axis, register));
            }
        }
        Self { program, value_registers: builder.registers, pixel_registers, results: Registers::default() }
    }

    /// Computes the values. Returns false if a loop exceeds its iteration limit.
    pub fn run_program(&mut self, parameters: &[f64], time: f64, pixel: [f64; 2]) -> bool {
        for &(axis, register) in &self.pixel_registers {
            self.program.initial_registers[register] = pixel[axis as usize];
        }
        let get_input = |input| match input {
            FrameInput::Time => time,
            FrameInput::DeltaTime => 1.0 / TYPICAL_FRAME_RATE,
            FrameInput::FrameIndex => (time * TYPICAL_FRAME_RATE).round(),
            FrameInput::Size(axis) | FrameInput::ImageSize(_, axis) => Self::TYPICAL_SIZE[axis as usize],
            FrameInput::Pointer(component) => TYPICAL_POINTER[usize::from(component)],
        };
        self.program.run(parameters, get_input, &mut self.results).is_ok()
    }

    /// Returns `id` as of the latest [`Evaluator::run_program`].
    pub fn get_value(&self, id: ValueId) -> f64 {
        self.results[self.value_registers[&id]]
    }
}

/// Returns the value of `id` for `parameters`, if it depends on nothing else and its loops finish.
pub(crate) fn evaluate_constant(ir: &Ir, id: ValueId, parameters: &[f64]) -> Option<f64> {
    if !Dependencies::PARAM.contains(ir[id].dependencies) {
        return None;
    }
    let mut evaluator = Evaluator::new(ir, &[id]);
    evaluator.run_program(parameters, 0.0, [0.0; 2]).then(|| evaluator.get_value(id))
}
