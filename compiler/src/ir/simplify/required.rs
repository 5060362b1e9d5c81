//! The rules that correctness depends on: they resolve constant branches, replace operations that WGSL rejects or that
//! drivers get wrong, and keep pixel positions exact.

use effuse_plan::{MathOp, ScalarType};

use crate::ir::arena::Ir;
use crate::ir::ids::ValueId;
use crate::ir::op::Op;
use crate::ir::value_type::ValueType;

/// An integer exponent up to this is expanded into multiplications.
const MAX_EXPANDED_EXPONENT: f64 = 16.0;
/// WGSL takes the amount of a shift modulo this, but rejects a constant amount that is not less than it.
const INTEGER_BIT_COUNT: f64 = 32.0;

impl Ir {
    pub(super) fn apply_required_rules(&mut self, op: MathOp, ty: ValueType, operands: &[ValueId]) -> Option<ValueId> {
        match *operands {
            [operand] => self.apply_unary_rules(op, operand),
            [left, right] => self.apply_binary_rules(op, ty, left, right),
            [condition, if_true, if_false] => self.simplify_select(condition, if_true, if_false),
            _ => None,
        }
    }

    fn apply_unary_rules(&self, op: MathOp, operand: ValueId) -> Option<ValueId> {
        match op {
            MathOp::Not => self.match_unary(operand, MathOp::Not),
            MathOp::Convert(target_type) | MathOp::Bitcast(target_type) if self[operand].ty == target_type.into() => {
                Some(operand)
            }
            MathOp::Convert(ScalarType::Bool) => {
                let original = self.match_unary(operand, MathOp::Convert(ScalarType::Float))?;
                (self[original].ty == ValueType::Bool).then_some(original)
            }
            MathOp::RoundToF32 | MathOp::NanToZero if self[operand].op == Op::Math(op) => Some(operand),
            MathOp::NanToZero if self.is_nan_free_texel(operand) => Some(operand),
            _ => None,
        }
    }

    fn apply_binary_rules(&mut self, op: MathOp, ty: ValueType, left: ValueId, right: ValueId) -> Option<ValueId> {
        match (op, ty, self.get_constant(right)) {
            (MathOp::And | MathOp::Or, ValueType::Bool, _) => {
                self.simplify_logic(op, left, right).or_else(|| self.simplify_logic(op, right, left))
            }
            (MathOp::Div, ValueType::Int | ValueType::Uint, Some(0.0)) => Some(left),
            (MathOp::Rem, ValueType::Int | ValueType::Uint, Some(0.0)) => Some(right),
            // Lavapipe returns uninitialized memory for a division by a literal zero. The zero's sign is kept.
            (MathOp::Div, ValueType::Float, Some(zero @ 0.0)) => {
                Some(self.build_math_with_constant(MathOp::Mul, left, zero.recip()))
            }
            (MathOp::Rem, ValueType::Float, Some(0.0)) => Some(self.build_float(f64::NAN)),
            (MathOp::ShiftLeft | MathOp::ShiftRight, _, Some(amount)) if amount >= INTEGER_BIT_COUNT => {
                let wrapped_amount = self.build_constant(ValueType::Uint, amount % INTEGER_BIT_COUNT);
                Some(self.build_math(op, &[left, wrapped_amount]))
            }
            (MathOp::Mul, ValueType::Float, _) => {
                self.recover_pixel_coordinate(left, right).or_else(|| self.recover_pixel_coordinate(right, left))
            }
            (MathOp::Pow, _, Some(exponent)) => self.expand_power(left, exponent),
            _ => None,
        }
    }

    /// Returns whether `id` is a channel of a fetch from a texture that was written with NaN made 0.
    fn is_nan_free_texel(&self, id: ValueId) -> bool {
        let Some(extract) = self.match_extract(id) else { return false };
        let Some(texture) = self.find_read_texture(extract.tuple) else { return false };
        let is_spill = matches!(self[texture].op, Op::Intermediate(storage) if storage.is_spill);
        self[extract.tuple].op == Op::Fetch && !is_spill
    }

    fn simplify_select(&mut self, condition: ValueId, if_true: ValueId, if_false: ValueId) -> Option<ValueId> {
        if let Some(constant) = self.get_constant(condition) {
            return Some(if constant != 0.0 { if_true } else { if_false });
        }
        if let Some(negated_condition) = self.match_unary(condition, MathOp::Not) {
            return Some(self.build_select(negated_condition, if_false, if_true));
        }
        if if_true == if_false {
            return Some(if_true);
        }

        // Within a branch, a select on the same condition is decided.
        let match_branches = |id: ValueId| match self.match_math(id, MathOp::Select) {
            Some(&[inner_condition, inner_true, inner_false]) if inner_condition == condition => {
                [inner_true, inner_false]
            }
            _ => [id, id],
        };
        let [resolved_true, _] = match_branches(if_true);
        let [_, resolved_false] = match_branches(if_false);
        if resolved_true != if_true || resolved_false != if_false {
            return Some(self.build_select(condition, resolved_true, resolved_false));
        }

        match (self[if_true].ty, self.get_constant(if_true), self.get_constant(if_false)) {
            (ValueType::Bool, _, Some(0.0)) => Some(self.build_math(MathOp::And, &[condition, if_true])),
            (ValueType::Bool, Some(1.0), _) => Some(self.build_math(MathOp::Or, &[condition, if_false])),
            _ => None,
        }
    }

    /// Simplifies a boolean `And` or `Or` whose `right` operand is a constant, `left`, or the negation of `left`.
    fn simplify_logic(&mut self, op: MathOp, left: ValueId, right: ValueId) -> Option<ValueId> {
        let absorbing_value = op == MathOp::Or;
        if let Some(constant) = self.get_constant(right) {
            return Some(if (constant != 0.0) == absorbing_value { right } else { left });
        }
        if left == right {
            return Some(left);
        }
        (self.match_unary(right, MathOp::Not) == Some(left)).then(|| self.build_bool(absorbing_value))
    }

    /// Returns the pixel coordinate that `uv * dimension` equals, if `uv` is that coordinate times `1 / dimension`.
    fn recover_pixel_coordinate(&self, uv: ValueId, dimension: ValueId) -> Option<ValueId> {
        let &[left, right] = self.match_math(uv, MathOp::Mul)? else { return None };
        let (pixel, scale) = if self.is_pixel_coordinate(left) { (left, right) } else { (right, left) };
        let is_reciprocal = match self.match_math(scale, MathOp::Div) {
            Some(&[dividend, divisor]) => self.get_constant(dividend) == Some(1.0) && divisor == dimension,
            _ => self.get_constant(scale)? == 1.0 / self.get_constant(dimension)?,
        };
        (is_reciprocal && self.is_pixel_coordinate(pixel)).then_some(pixel)
    }

    /// Expands a power by squaring. Unlike WGSL's `pow`, that agrees with the CPU for a negative base.
    fn expand_power(&mut self, base: ValueId, exponent: f64) -> Option<ValueId> {
        match exponent {
            0.0 => Some(self.build_float(1.0)),
            1.0 => Some(base),
            0.5 => Some(self.build_math(MathOp::Sqrt, &[base])),
            _ if exponent.fract() != 0.0 || !(0.0..=MAX_EXPANDED_EXPONENT).contains(&exponent) => None,
            _ => {
                let half_power = self.expand_power(base, (exponent / 2.0).floor())?;
                let square = self.build_mul(half_power, half_power);
                Some(if exponent % 2.0 == 0.0 { square } else { self.build_mul(square, base) })
            }
        }
    }
}
