//! Arithmetic on values that are a small residual plus a large per-frame offset.

use effuse_plan::{MathOp, ScalarType};

use crate::ir::{Ir, Op, Operands, ValueId};

/// A per-frame value below this is left on the GPU, where it costs a position at most four bits of precision.
const MAX_UNREDUCED_MAGNITUDE: f64 = 16.0;
/// A remainder is rounded to a multiple of this, so that the error of an f64 cannot move an integer across a floor.
const REMAINDER_QUANTUM: f64 = 1.0 / (1 << 20) as f64;
/// The number of values that an i32 has.
const INT_PERIOD: f64 = (1u64 << 32) as f64;

/// The value `residual + offset`, where `offset` is per-frame.
#[derive(Clone, Copy)]
pub(super) struct SplitValue {
    pub residual: ValueId,
    pub offset: ValueId,
}

impl SplitValue {
    pub fn without_offset(ir: &mut Ir, value: ValueId) -> Self {
        Self { residual: value, offset: ir.build_float(0.0) }
    }

    /// Makes `value` the residual in the frames where it is small, and the offset in the others.
    pub fn from_per_frame_value(ir: &mut Ir, value: ValueId) -> Self {
        let zero = ir.build_float(0.0);
        let magnitude = ir.build_math(MathOp::Abs, &[value]);
        let is_small = ir.build_math_with_constant(MathOp::Less, magnitude, MAX_UNREDUCED_MAGNITUDE);
        Self { residual: ir.build_select(is_small, value, zero), offset: ir.build_select(is_small, zero, value) }
    }

    /// Builds the sum of both parts, as a value for the GPU.
    pub fn build_value(self, ir: &mut Ir) -> ValueId {
        add_per_frame_term(ir, self.residual, self.offset)
    }

    /// Applies `op`, which is an addition, a subtraction or a negation, to `terms`.
    pub fn combine_terms(ir: &mut Ir, op: MathOp, terms: &[Self]) -> Self {
        let residuals: Operands = terms.iter().map(|term| term.residual).collect();
        let offsets: Operands = terms.iter().map(|term| term.offset).collect();
        Self { residual: ir.build_math(op, &residuals), offset: ir.build_math(op, &offsets) }
    }

    /// Applies `op`, which is a multiplication or a division, with a per-frame `factor`.
    pub fn scale_by_factor(self, ir: &mut Ir, op: MathOp, factor: ValueId) -> Self {
        let offset = ir.build_math(op, &[self.offset, factor]);
        let residual = ir.build_math(op, &[self.residual, factor]);
        // An offset of 0 must stay 0, even if it is divided by 0.
        Self { residual, offset: ir.build_math(MathOp::NanToZero, &[offset]) }
    }

    /// Returns `if_true` where `condition` holds, and `if_false` elsewhere.
    pub fn select_branch(ir: &mut Ir, condition: ValueId, [if_true, if_false]: [Self; 2]) -> Self {
        if ir.is_per_frame(condition) {
            let offset = ir.build_select(condition, if_true.offset, if_false.offset);
            return Self { residual: ir.build_select(condition, if_true.residual, if_false.residual), offset };
        }
        // With the smaller offset as the common one, neither branch loses precision that it had.
        let magnitudes = [if_true, if_false].map(|branch| ir.build_math(MathOp::Abs, &[branch.offset]));
        let is_first_smaller = ir.build_math(MathOp::Less, &magnitudes);
        let offset = ir.build_select(is_first_smaller, if_true.offset, if_false.offset);
        let [if_true, if_false] = [if_true, if_false].map(|branch| branch.with_offset(ir, offset));
        Self { residual: ir.build_select(condition, if_true.residual, if_false.residual), offset }
    }

    /// Returns the same value, split at another `offset`.
    fn with_offset(self, ir: &mut Ir, offset: ValueId) -> Self {
        let difference = ir.build_sub(self.offset, offset);
        Self { residual: add_per_frame_term(ir, self.residual, difference), offset }
    }

    /// Returns the same value with an even offset, which changes no fraction, rounding of ties or mirrored image.
    pub fn align_to_even_offset(self, ir: &mut Ir) -> Self {
        let even_offset = round_to_multiple(ir, self.offset, 2.0);
        let exact_remainder = ir.build_sub(self.offset, even_offset);
        let remainder = round_to_multiple(ir, exact_remainder, REMAINDER_QUANTUM);
        let residual = add_per_frame_term(ir, self.residual, remainder);
        // This rounding changes no value. It lets the search for cell keys prove that the offset is an integer.
        Self { residual, offset: ir.build_math(MathOp::Round, &[even_offset]) }
    }

    /// Returns the same integer, with an offset that `op` and `factor` scale to an even number.
    ///
    /// `floor(cell / 3)` is then still the floor of one quotient, and not of a sum of two rounded ones, which can fall
    /// just short of an integer.
    pub fn align_integer_for_scaling(self, ir: &mut Ir, op: MathOp, factor: ValueId) -> Self {
        let is_power_of_two = ir.get_constant(factor).is_some_and(|constant| constant.abs().log2().fract() == 0.0);
        if is_power_of_two {
            return self;
        }
        let two = ir.build_float(2.0);
        let inverse_op = if op == MathOp::Mul { MathOp::Div } else { MathOp::Mul };
        let period = ir.build_math(inverse_op, &[two, factor]);
        let exact_remainder = build_offset_remainder(ir, self.offset, period);
        let remainder = ir.build_math(MathOp::Round, &[exact_remainder]);
        let offset = ir.build_sub(self.offset, remainder);
        self.with_offset(ir, offset)
    }

    /// Builds a small value that differs from this one by a multiple of `period`.
    pub fn remove_periods(self, ir: &mut Ir, period: ValueId) -> ValueId {
        let remainder = build_offset_remainder(ir, self.offset, period);
        add_per_frame_term(ir, self.residual, remainder)
    }

    /// Applies the rounding operation `op`. The offset must be even.
    pub fn round_to_integer(self, ir: &mut Ir, op: MathOp) -> Self {
        if op != MathOp::Trunc {
            return Self { residual: ir.build_math(op, &[self.residual]), ..self };
        }
        let is_negative = self.build_negativity_test(ir);
        let ceiling = ir.build_math(MathOp::Ceil, &[self.residual]);
        let floor = ir.build_math(MathOp::Floor, &[self.residual]);
        Self { residual: ir.build_select(is_negative, ceiling, floor), ..self }
    }

    /// Builds WGSL's `%` by a per-frame `divisor`. The result has the sign of the sum of both parts.
    pub fn build_remainder(self, ir: &mut Ir, divisor: ValueId) -> ValueId {
        let dividend = self.remove_periods(ir, divisor);
        let remainder = ir.build_math(MathOp::Rem, &[dividend, divisor]);
        let zero = ir.build_float(0.0);
        let period = ir.build_math(MathOp::Abs, &[divisor]);
        let one_period_lower = ir.build_sub(remainder, period);
        let one_period_higher = ir.build_add(remainder, period);
        let is_above_zero = ir.build_math(MathOp::Less, &[zero, remainder]);
        let is_below_zero = ir.build_math(MathOp::Less, &[remainder, zero]);
        let non_positive = ir.build_select(is_above_zero, one_period_lower, remainder);
        let non_negative = ir.build_select(is_below_zero, one_period_higher, remainder);
        let is_negative = self.build_negativity_test(ir);
        ir.build_select(is_negative, non_positive, non_negative)
    }

    /// Converts an integer to an i32, wrapping at 2^31. The sum is an i32, since an f32 skips integers above 2^24.
    pub fn convert_to_int(self, ir: &mut Ir) -> ValueId {
        let biased_offset = ir.build_math_with_constant(MathOp::Add, self.offset, 0.5);
        let overflow = round_to_multiple(ir, biased_offset, INT_PERIOD);
        let wrapped_offset = ir.build_sub(self.offset, overflow);
        let is_small_integer = |step: f64| step.fract() == 0.0 && step.abs() < MAX_UNREDUCED_MAGNITUDE;
        // A constant step to a neighboring cell is added last, so that the neighbors share the conversion.
        let (cell, step) = match ir.match_math(self.residual, MathOp::Add) {
            Some(&[cell, step]) if ir.get_constant(step).is_some_and(is_small_integer) => (cell, step),
            _ => (self.residual, ir.build_float(0.0)),
        };
        let [cell, offset, step] = [cell, wrapped_offset, step].map(|part| ir.build_convert(part, ScalarType::Int));
        let sum = ir.build_add(cell, offset);
        ir.build_add(sum, step)
    }

    /// Builds `residual + offset < 0`, without the rounding of that sum.
    fn build_negativity_test(self, ir: &mut Ir) -> ValueId {
        let threshold = ir.build_neg(self.offset);
        ir.build_math(MathOp::Less, &[self.residual, threshold])
    }
}

/// Builds `value + term`. If `value` has a per-frame term already, the CPU adds the two, and the GPU does no more work.
fn add_per_frame_term(ir: &mut Ir, value: ValueId, term: ValueId) -> ValueId {
    match (ir[value].op, &ir[value].operands[..]) {
        (Op::Math(op @ (MathOp::Add | MathOp::Sub)), &[left, right]) if ir.is_per_frame(left) => {
            let left = ir.build_add(left, term);
            ir.build_math(op, &[left, right])
        }
        (Op::Math(op @ (MathOp::Add | MathOp::Sub)), &[left, right]) if ir.is_per_frame(right) => {
            let right = ir.build_math(op, &[right, term]);
            ir.build_math(op, &[left, right])
        }
        _ => ir.build_add(value, term),
    }
}

/// Builds `offset % period`, or 0 if `period` is 0.
fn build_offset_remainder(ir: &mut Ir, offset: ValueId, period: ValueId) -> ValueId {
    let remainder = ir.build_math(MathOp::Rem, &[offset, period]);
    ir.build_math(MathOp::NanToZero, &[remainder])
}

fn round_to_multiple(ir: &mut Ir, value: ValueId, unit: f64) -> ValueId {
    let quotient = ir.build_math_with_constant(MathOp::Div, value, unit);
    let count = ir.build_math(MathOp::Round, &[quotient]);
    ir.build_math_with_constant(MathOp::Mul, count, unit)
}
