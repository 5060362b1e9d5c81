//! Finds the float values that always hold integers.

use effuse_plan::MathOp;

use crate::ir::{Ir, Op, ValueId, ValueSet, ValueType};

/// Returns those of `values`, which are in post-order, that are integer-valued floats.
pub(crate) fn find_integer_values(ir: &Ir, values: &[ValueId]) -> ValueSet {
    let mut integers = ValueSet::default();
    for &id in values.iter().filter(|&&id| ir[id].ty == ValueType::Float) {
        let is_integer = match (ir[id].op, &ir[id].operands[..]) {
            (Op::Math(op), operands) if is_closed_over_integers(op) => {
                operands.iter().all(|&operand| integers.contains(operand))
            }
            (Op::Math(MathOp::Select), &[_, if_true, if_false]) => {
                integers.contains(if_true) && integers.contains(if_false)
            }
            (Op::Math(MathOp::Barrier), &[value, _]) => integers.contains(value),
            (Op::Math(op), _) => op.is_rounding(),
            _ => ir.get_constant(id).is_some_and(|constant| constant.fract() == 0.0),
        };
        if is_integer {
            integers.insert(id);
        }
    }
    integers
}

fn is_closed_over_integers(op: MathOp) -> bool {
    matches!(op, MathOp::Add | MathOp::Sub | MathOp::Mul | MathOp::Neg | MathOp::Abs | MathOp::Min | MathOp::Max)
}
