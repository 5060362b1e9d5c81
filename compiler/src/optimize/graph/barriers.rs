//! Makes a value have the same bits in every shader that computes it.
//!
//! A driver may fuse `a * b + c` or reassociate a sum, and chooses differently from one shader to the next. Where that
//! last bit matters, every inexact operation gets its operands through a `MathOp::Barrier`. It matters in a float hash,
//! which turns it into another image, and in a decision that two passes must agree on (see `hoist::pass_barriers`).

use effuse_plan::{MathOp, ScalarType};

use crate::analysis::hashes::find_hash_computations;
use crate::analysis::integers::find_integer_values;
use crate::ir::{Ir, Op, Operands, Roots, ValueId, ValueSet};

/// Adds barriers to the computation of each float hash. The unoptimized build has them too.
///
/// `params` holds the current value of each slot.
pub(crate) fn insert_hash_barriers(ir: &mut Ir, roots: &mut Roots, params: &[f64]) {
    // The CPU computes a per-frame value once for all shaders, so that needs no barrier.
    let values = ir.collect_post_order(&roots.to_vec(), |id| ir.is_per_frame(id));
    let hashed = find_hash_computations(ir, &values, params);
    if values.iter().any(|&id| hashed.contains(id)) {
        insert_barriers(ir, &values, &hashed, roots.iter_mut());
    }
}

/// Rebuilds `values`, which are in post-order, with barriers on the operands of those that are `sensitive`.
pub(in crate::optimize) fn insert_barriers<'a>(
    ir: &mut Ir,
    values: &[ValueId],
    sensitive: &ValueSet,
    roots: impl IntoIterator<Item = &'a mut ValueId>,
) {
    let integers = find_integer_values(ir, values);
    let opaque_zero = build_opaque_zero(ir);
    ir.rewrite_values(values, roots, |ir, id, operands| {
        let Op::Math(op) = ir[id].op else { return None };
        let is_exact = match op {
            MathOp::Add | MathOp::Sub => integers.contains(id),
            MathOp::Select | MathOp::Min | MathOp::Max | MathOp::Abs | MathOp::Neg | MathOp::Barrier => true,
            _ => ir.get_operand_type(op, operands) != ScalarType::Float,
        };
        if is_exact || !sensitive.contains(id) {
            return None;
        }
        Some(build_protected_operation(ir, op, operands, opaque_zero))
    });
}

/// Builds `op` with a barrier on each of `operands` that a driver could fuse or fold into it.
fn build_protected_operation(ir: &mut Ir, op: MathOp, operands: &[ValueId], opaque_zero: ValueId) -> ValueId {
    let mut operands = Operands::from_slice(operands);
    for (index, operand) in operands.iter_mut().enumerate() {
        // A driver rounds the reciprocal of a literal differently from that of a uniform.
        let is_divisor = index == 1 && matches!(op, MathOp::Div | MathOp::Rem);
        let is_computed_in_shader = !ir.is_per_frame(*operand) && !ir.is_pixel_coordinate(*operand);
        if (is_divisor || is_computed_in_shader) && ir[*operand].op != Op::Math(MathOp::Barrier) {
            *operand = ir.build_math(MathOp::Barrier, &[*operand, opaque_zero]);
        }
    }
    ir.build_math(op, &operands)
}

/// Builds a per-frame 0, which the driver cannot fold because it arrives as a uniform.
fn build_opaque_zero(ir: &mut Ir) -> ValueId {
    let [width, _] = ir.build_frame_size();
    let is_negative = ir.build_math_with_constant(MathOp::Less, width, 0.0);
    ir.build_convert(is_negative, ScalarType::Uint)
}
