//! Makes a step function of the time change on the frame whose time is its threshold.
//!
//! A frame's time is `index / fps` rounded to an f64, so `time * 10` or `time % 0.2` can fall just short of the number
//! that exact arithmetic gives, and a floor or a comparison then changes a frame late. Here, per-frame operands that
//! depend on the time are snapped to a threshold that they miss only by rounding.

use effuse_plan::{FrameInput, MathOp, ScalarType};

use crate::ir::{Dependencies, Ir, Op, Roots, ValueId, ValueSet, ValueType};

/// As a fraction of the time plus the operand: a few thousand roundings of an f64, since a remainder of the time keeps
/// its absolute error, and a later product magnifies that.
const RELATIVE_TOLERANCE: f64 = 1e-12;
/// Far less than a frame at any rate.
const MAX_TOLERANCE: f64 = 1e-5;

/// Rewrites each per-frame rounding, comparison and remainder of a float that depends on the time.
pub(crate) fn snap_thresholds(ir: &mut Ir, roots: &mut Roots) {
    if !roots.has_dependency(ir, Dependencies::TIME) {
        return;
    }
    let live_values = roots.collect_live_values(ir);
    let mut time_dependent = ValueSet::default();
    ir.rewrite_values(&live_values, roots.iter_mut(), |ir, id, operands| {
        let depends_on_time = ir[id].op == Op::Frame(FrameInput::Time)
            || ir[id].operands.iter().any(|&operand| time_dependent.contains(operand));
        if !depends_on_time || !ir.is_per_frame(id) {
            return None;
        }
        time_dependent.insert(id);
        match (ir[id].op, operands) {
            (Op::Math(op), &[operand]) if ir[operand].ty == ValueType::Float => snap_rounding(ir, op, operand),
            (Op::Math(op), &[left, right]) if ir[left].ty == ValueType::Float => snap_binary(ir, op, left, right),
            _ => None,
        }
    });
}

/// Returns `op` of the snapped `operand`, if `op` rounds.
fn snap_rounding(ir: &mut Ir, op: MathOp, operand: ValueId) -> Option<ValueId> {
    if !op.is_rounding() && !matches!(op, MathOp::Fract | MathOp::Convert(ScalarType::Int | ScalarType::Uint)) {
        return None;
    }
    // The nearest multiple of a half, since `round` steps between the integers.
    let doubled = ir.build_math_with_constant(MathOp::Mul, operand, 2.0);
    let rounded = ir.build_math(MathOp::Round, &[doubled]);
    let threshold = ir.build_math_with_constant(MathOp::Mul, rounded, 0.5);
    let snapped = snap_value(ir, operand, threshold);
    Some(ir.build_math(op, &[snapped]))
}

/// Returns `op` of the snapped `left` and `right`, if `op` is a comparison or a remainder.
fn snap_binary(ir: &mut Ir, op: MathOp, left: ValueId, right: ValueId) -> Option<ValueId> {
    match op {
        // A test for zero guards a division, which a tiny divisor must still reach.
        MathOp::Equal if ir.get_constant(right) == Some(0.0) => None,
        MathOp::Less | MathOp::LessEqual | MathOp::Equal => {
            let snapped = snap_value(ir, left, right);
            Some(ir.build_math(op, &[snapped, right]))
        }
        MathOp::Rem => {
            let quotient = ir.build_math(MathOp::Div, &[left, right]);
            let period_count = ir.build_math(MathOp::Round, &[quotient]);
            let nearest_multiple = ir.build_mul(period_count, right);
            let is_multiple = build_proximity_test(ir, left, nearest_multiple);
            let zero = ir.build_float(0.0);
            let remainder = ir.build_math(MathOp::Rem, &[left, right]);
            Some(ir.build_select(is_multiple, zero, remainder))
        }
        _ => None,
    }
}

/// Returns `threshold` if `value` is within the tolerance of it, and otherwise `value`.
fn snap_value(ir: &mut Ir, value: ValueId, threshold: ValueId) -> ValueId {
    let is_near = build_proximity_test(ir, value, threshold);
    ir.build_select(is_near, threshold, value)
}

fn build_proximity_test(ir: &mut Ir, value: ValueId, threshold: ValueId) -> ValueId {
    let time = ir.build_frame_input(FrameInput::Time);
    let difference = ir.build_sub(value, threshold);
    let time_magnitude = ir.build_math(MathOp::Abs, &[time]);
    let value_magnitude = ir.build_math(MathOp::Abs, &[value]);
    let error = ir.build_math(MathOp::Abs, &[difference]);
    let scale = ir.build_add(time_magnitude, value_magnitude);
    let scaled_tolerance = ir.build_math_with_constant(MathOp::Mul, scale, RELATIVE_TOLERANCE);
    let tolerance = ir.build_math_with_constant(MathOp::Min, scaled_tolerance, MAX_TOLERANCE);
    ir.build_math(MathOp::LessEqual, &[error, tolerance])
}
