//! Prints a per-frame [`Program`] as a JavaScript function.
//!
//! The function takes the JSON form of `FrameInputs`, and returns the registers that [`Program::run`] would leave, or
//! throws the same error at the loop limit. The registers are a `Float64Array` named `r`.

mod operations;
#[cfg(test)]
mod tests;

use std::fmt::Write;

use effuse_plan::limits::MAX_FRAME_ITERATION_COUNT;
use effuse_plan::{FrameInput, Instruction, Program, Register};
use serde_json::Value;

use self::operations::format_operation;

/// Defines the functions that a printed program calls.
pub(super) const MATH_SCRIPT: &str = include_str!("math.mjs");

const INDENTATION: &str = "  ";

/// Returns `program` as an arrow function.
pub(super) fn print_program(program: &Program) -> String {
    let mut printer = ProgramPrinter { text: String::from("(inputs) => {\n"), block_depth: 1 };
    printer.write_line(&format!("const r = new Float64Array({});", format_numbers(&program.initial_registers.0)));
    printer.write_line("let iterationCount = 0;");
    printer.write_block(&program.instructions);
    printer.write_line("return r;");
    printer.text + "}"
}

struct ProgramPrinter {
    text: String,
    block_depth: usize,
}

impl ProgramPrinter {
    fn write_block(&mut self, instructions: &[Instruction]) {
        for instruction in instructions {
            match *instruction {
                Instruction::Parameter { destination, index } => {
                    self.write_assignment(destination, &format!("inputs.parameters[{index}]"));
                }
                Instruction::Input { destination, input } => self.write_assignment(destination, &format_input(input)),
                Instruction::Math { destination, op, operand_type, operands } => {
                    let expression = format_operation(op, operand_type, &operands.map(format_register));
                    self.write_assignment(destination, &expression);
                }
                Instruction::Copy { destination, source } => {
                    self.write_assignment(destination, &format_register(source));
                }
                Instruction::Loop { ref header, condition, ref body } => self.write_loop(header, condition, body),
            }
        }
    }

    fn write_loop(&mut self, header: &[Instruction], condition: Register, body: &[Instruction]) {
        self.write_line("while (true) {");
        self.block_depth += 1;
        self.write_block(header);
        self.write_line(&format!("if ({} === 0) break;", format_register(condition)));
        self.write_block(body);
        // A JSON string is also a JavaScript string.
        let message = Value::from(effuse_plan::Error::LoopLimitExceeded.to_string());
        self.write_line(&format!("if (++iterationCount > {MAX_FRAME_ITERATION_COUNT}) throw new Error({message});"));
        self.block_depth -= 1;
        self.write_line("}");
    }

    fn write_assignment(&mut self, destination: Register, expression: &str) {
        self.write_line(&format!("{} = {expression};", format_register(destination)));
    }

    fn write_line(&mut self, line: &str) {
        let _ = writeln!(self.text, "{}{line}", INDENTATION.repeat(self.block_depth));
    }
}

fn format_register(register: Register) -> String {
    format!("r[{}]", register.to_index())
}

fn format_input(input: FrameInput) -> String {
    match input {
        FrameInput::Time => "inputs.time".into(),
        FrameInput::DeltaTime => "inputs.delta_time".into(),
        FrameInput::FrameIndex => "inputs.frame_index".into(),
        FrameInput::Size(axis) => format!("inputs.output.viewport.size[{}]", axis as usize),
        FrameInput::Pointer(component) => format!("inputs.pointer[{component}]"),
        FrameInput::ImageSize(image, axis) => format!("inputs.images[{image}].size[{}]", axis as usize),
    }
}

/// Returns an array literal of exactly `numbers`, including infinities and the sign of 0.
fn format_numbers(numbers: &[f64]) -> String {
    let format_number = |&number: &f64| match number {
        f64::INFINITY => "Infinity".into(),
        f64::NEG_INFINITY => "-Infinity".into(),
        // Rust writes NaN as JavaScript does.
        _ => number.to_string(),
    };
    format!("[{}]", numbers.iter().map(format_number).collect::<Vec<String>>().join(", "))
}
