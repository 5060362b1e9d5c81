//! A fast path for the built-in nodes that are only arithmetic: inlined once, then copied for each instance.

use naga::Statement;
use smallvec::SmallVec;

use super::calls::inline_program;
use super::inliner::InlineContext;
use super::types::list_scalar_types;
use crate::frontend::NodeProgram;
use crate::ir::{Ir, Op, Operands, ValueId, ValueMap, ValueType};

/// The IR of a program as straight-line code.
///
/// A register is an index into the sequence of the arguments' scalars, followed by the results of the instructions.
#[derive(Debug)]
pub(crate) struct Template {
    instructions: Vec<Instruction>,
    result_registers: Vec<usize>,
}

#[derive(Debug)]
struct Instruction {
    op: Op,
    ty: ValueType,
    operand_registers: SmallVec<[usize; 3]>,
}

impl Template {
    /// Inlines `program` with placeholder arguments. Returns `None` if its IR can depend on the instance: if it has
    /// calls or control flow, or is user-defined, where rounding depends on the operands.
    pub fn from_program(program: &NodeProgram) -> Option<Self> {
        let body = &program.get_entry_function().body;
        let is_straight_line =
            body.iter().all(|statement| matches!(statement, Statement::Emit(_) | Statement::Return { .. }));
        if program.is_user_defined || !is_straight_line {
            return None;
        }
        let mut ir = Ir::with_capacity(0);
        let arguments = build_placeholder_arguments(&mut ir, program)?;
        let results = inline_program(&mut ir, program, &arguments, InlineContext::default()).ok()?;

        let mut registers = ValueMap::default();
        let mut register_count = 0;
        for scalar in arguments.into_iter().flatten() {
            registers.insert(scalar, register_count);
            register_count += 1;
        }
        let mut instructions = Vec::new();
        for id in ir.collect_live_values(&results) {
            if registers.get(id).is_some() {
                continue;
            }
            let value = &ir[id];
            if !matches!(value.op, Op::Math(_) | Op::Const(_)) {
                return None;
            }
            let operand_registers = find_registers(&registers, &value.operands)?;
            instructions.push(Instruction { op: value.op, ty: value.ty, operand_registers });
            registers.insert(id, register_count);
            register_count += 1;
        }
        Some(Self { instructions, result_registers: find_registers(&registers, &results)? })
    }

    /// Builds the program's IR for `arguments`, and returns the result's scalars. Returns `None` if an argument is not
    /// a number, or is a constant, which the inliner can fold further.
    pub fn instantiate(&self, ir: &mut Ir, arguments: &[Operands]) -> Option<Operands> {
        let mut registers: SmallVec<[ValueId; 16]> = arguments.iter().flatten().copied().collect();
        if registers.iter().any(|&id| ir.get_constant(id).is_some() || !ir[id].ty.is_scalar()) {
            return None;
        }
        for instruction in &self.instructions {
            let operands: Operands = instruction.operand_registers.iter().map(|&index| registers[index]).collect();
            registers.push(ir.intern_value(instruction.op, instruction.ty, &operands));
        }
        Some(self.result_registers.iter().map(|&index| registers[index]).collect())
    }
}

/// Builds a distinct value, about which the simplifier knows nothing, for each scalar of the entry's arguments.
fn build_placeholder_arguments(ir: &mut Ir, program: &NodeProgram) -> Option<Vec<Operands>> {
    let mut arguments = Vec::new();
    let mut placeholder_count = 0;
    for argument in &program.get_entry_function().arguments {
        let mut scalars = Operands::new();
        for scalar_type in list_scalar_types(&program.module, argument.ty)? {
            scalars.push(ir.intern_value(Op::Param(placeholder_count), scalar_type.into(), &[]));
            placeholder_count += 1;
        }
        arguments.push(scalars);
    }
    Some(arguments)
}

fn find_registers<T: FromIterator<usize>>(registers: &ValueMap<usize>, values: &[ValueId]) -> Option<T> {
    values.iter().map(|&id| registers.get(id).copied()).collect()
}
