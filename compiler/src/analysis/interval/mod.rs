//! Interval arithmetic that is itself IR: from bounds on the position, it builds values that bound any other value.
//!
//! Over the whole frame, the bounds are per-frame values, which the CPU computes. Over a tile, a shader computes them.
//! They hold wherever a value and everything that it is computed from are finite.

mod arithmetic;

use effuse_plan::{MathOp, ScalarType};
use rustc_hash::FxHashMap;

pub(crate) use self::arithmetic::Interval;
use self::arithmetic::{
    MAX_BOUND, bound_abs, bound_comparison, bound_corners, bound_fract, bound_integer_operation, bound_quotient,
    bound_select, bound_wave, widen_for_rounding,
};
use crate::ir::{Ir, Op, ValueId, ValueSet, ValueType};

/// The area over which bounds hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Region {
    /// The whole frame, over which a periodic function is assumed to take all of its values.
    Frame,
    Tile,
}

/// Builds the intervals of values, and caches them.
#[derive(Debug)]
pub(crate) struct IntervalAnalysis {
    region: Region,
    intervals: FxHashMap<ValueId, Interval>,
    /// The values whose lower bound is at least 0, such as sums of squares.
    non_negative: ValueSet,
    /// The values whose bounds may be near `MAX_BOUND`, and must be kept from overflowing to infinity and then NaN.
    may_overflow: ValueSet,
    /// The values that depend on a rounding or trigonometric operation. `fract` of such a value may be a hash, which
    /// another shader need not reproduce, so its interval is always [0, 1].
    may_be_hashed: ValueSet,
}

impl IntervalAnalysis {
    /// Starts from the intervals of some `inputs`. Any other pixel coordinate or vertex attribute is unbounded.
    pub fn new(inputs: impl IntoIterator<Item = (ValueId, Interval)>, region: Region) -> Self {
        Self {
            region,
            intervals: inputs.into_iter().collect(),
            non_negative: ValueSet::default(),
            may_overflow: ValueSet::default(),
            may_be_hashed: ValueSet::default(),
        }
    }

    pub fn build_interval(&mut self, ir: &mut Ir, root: ValueId) -> Interval {
        let is_leaf = |id: ValueId| {
            let has_rule = matches!(ir[id].op, Op::Math(_) | Op::Derivative(_));
            !has_rule || ir.is_per_frame(id) || self.intervals.contains_key(&id)
        };
        for id in ir.collect_post_order(&[root], is_leaf) {
            if self.intervals.contains_key(&id) {
                continue;
            }
            ir.current_node = ir[id].node;
            self.classify_value(ir, id);
            let interval = match self.bound_value(ir, id) {
                Some(interval) => self.prevent_overflow(ir, id, interval),
                None => {
                    self.may_overflow.insert(id);
                    Interval::create_unbounded(ir, ir[id].ty)
                }
            };
            self.intervals.insert(id, interval);
        }
        self.intervals[&root]
    }

    /// Adds `id` to `non_negative` and `may_be_hashed`, where it belongs there.
    fn classify_value(&mut self, ir: &Ir, id: ValueId) {
        use MathOp::*;
        let Op::Math(op) = ir[id].op else { return };
        let operands = &ir[id].operands[..];
        let is_non_negative = |&operand: &ValueId| {
            self.non_negative.contains(operand) || ir.get_constant(operand).is_some_and(|constant| constant >= 0.0)
        };
        let has_non_negative_result = match (op, operands) {
            (Abs | Exp | Exp2 | Fract, _) => true,
            (Mul, &[left, right]) if left == right => true,
            (Add | Mul | Min | Sqrt, _) => operands.iter().all(is_non_negative),
            (Max, _) => operands.iter().any(is_non_negative),
            _ => false,
        };
        if has_non_negative_result && ir[id].ty == ValueType::Float {
            self.non_negative.insert(id);
        }

        let may_be_hashed = op.is_rounding()
            || matches!(op, Fract | Sin | Cos | Tan)
            || operands.iter().any(|&operand| self.may_be_hashed.contains(operand));
        if may_be_hashed && !ir.is_per_frame(id) {
            self.may_be_hashed.insert(id);
        }
    }

    /// Clamps `interval`, that of `id`, to finite numbers if it could otherwise leave them.
    fn prevent_overflow(&mut self, ir: &mut Ir, id: ValueId, interval: Interval) -> Interval {
        use MathOp::*;
        let op = ir[id].op;
        let may_overflow = matches!(op, Op::Math(Div | Exp | Exp2 | Sqrt | Log | Log2))
            || ir[id].operands.iter().any(|&operand| self.may_overflow.contains(operand));
        if !may_overflow || ir.is_per_frame(id) || ir[id].ty == ValueType::Bool {
            return interval;
        }
        self.may_overflow.insert(id);
        let may_grow = matches!(op, Op::Math(Add | Sub | Mul | Div | Exp | Exp2 | Barrier) | Op::Derivative(_));
        if may_grow { interval.clamp_ends(ir, MAX_BOUND) } else { interval }
    }

    /// Builds the interval of `id` from those of its operands. Returns `None` if it is unbounded.
    fn bound_value(&self, ir: &mut Ir, id: ValueId) -> Option<Interval> {
        let ty = ir[id].ty;
        if ir.is_per_frame(id) && ty.is_scalar() {
            let bound = if ty == ValueType::Bool { id } else { ir.build_convert(id, ScalarType::Float) };
            return Some(Interval::new(bound, bound));
        }
        let operands = ir[id].operands.clone();
        match (ir[id].op, &operands[..]) {
            (Op::Derivative(_), &[operand]) => {
                let Interval { low, high } = self.intervals[&operand];
                Some(Interval::new(ir.build_sub(low, high), ir.build_sub(high, low)))
            }
            (Op::Math(MathOp::Select), &[condition, if_true, if_false]) => {
                let [condition, if_true, if_false] = [condition, if_true, if_false].map(|id| self.intervals[&id]);
                Some(bound_select(ir, condition, if_true, if_false))
            }
            (Op::Math(op), &[operand]) => self.bound_unary_operation(ir, op, ty, operand),
            (Op::Math(op), &[left, right]) => self.bound_binary_operation(ir, op, ty, [left, right]),
            _ => None,
        }
    }

    /// Returns the interval of `operand` as the operation `op` has to see it.
    fn build_operand_interval(&self, ir: &mut Ir, op: MathOp, operand: ValueId) -> Interval {
        let interval = self.intervals[&operand];
        // The CPU computes bounds in f64, so they may fall just short of a threshold that the f32 value reaches.
        let has_threshold = op.is_discontinuous() && ir[operand].ty == ValueType::Float;
        if has_threshold && !ir.is_per_frame(operand) && interval.has_per_frame_end(ir) {
            return widen_for_rounding(ir, interval, interval);
        }
        interval
    }

    fn bound_unary_operation(&self, ir: &mut Ir, op: MathOp, ty: ValueType, operand: ValueId) -> Option<Interval> {
        use MathOp::*;
        let interval = self.build_operand_interval(ir, op, operand);
        match (op, ty) {
            (Not, ValueType::Bool) => return Some(interval.swap_ends().apply_to_ends(ir, op)),
            (Convert(_), ValueType::Int | ValueType::Uint) if ir[operand].ty == ValueType::Uint => {
                let is_value_preserved = ir.get_constant(interval.high)? <= i32::MAX.into();
                return is_value_preserved.then_some(interval);
            }
            (_, ValueType::Float) => {}
            _ => return None,
        }
        Some(match op {
            Convert(_) | Floor | Ceil | Round | Trunc | Sign | Atan | Exp | Exp2 | RoundToF32 => {
                interval.apply_to_ends(ir, op)
            }
            Neg => interval.swap_ends().apply_to_ends(ir, op),
            Abs => bound_abs(ir, interval),
            Fract => self.bound_fractional_part(ir, operand, interval),
            NanToZero => Interval::new(
                ir.build_math_with_constant(Min, interval.low, 0.0),
                ir.build_math_with_constant(Max, interval.high, 0.0),
            ),
            Sqrt if self.non_negative.contains(operand) => interval.apply_to_ends(ir, op),
            // Outside their domain these give NaN, which has no bounds.
            Sqrt | Log | Log2 => {
                let leaves_domain = ir.build_math_with_constant(LessEqual, interval.low, 0.0);
                interval.apply_to_ends(ir, op).discard_if(ir, leaves_domain)
            }
            Sin | Cos | FastSin | FastCos => match self.region {
                Region::Frame => Interval::from_constants(ir, -1.0, 1.0),
                Region::Tile => bound_wave(ir, op, interval),
            },
            Asin | Acos => Interval::create_angle_range(ir),
            _ => return None,
        })
    }

    fn bound_binary_operation(
        &self,
        ir: &mut Ir,
        op: MathOp,
        ty: ValueType,
        operands: [ValueId; 2],
    ) -> Option<Interval> {
        let intervals = operands.map(|operand| self.build_operand_interval(ir, op, operand));
        let [left, right] = operands;
        let [left_interval, right_interval] = intervals;
        match (op, ty) {
            (MathOp::And | MathOp::Or, ValueType::Bool) => Some(left_interval.combine_ends(ir, op, right_interval)),
            (_, ValueType::Bool) => bound_comparison(ir, op, ir[left].ty, intervals),
            (_, ValueType::Float) => self.bound_float_operation(ir, op, operands, intervals),
            _ => bound_integer_operation(ir, op, left, right),
        }
    }

    fn bound_float_operation(
        &self,
        ir: &mut Ir,
        op: MathOp,
        [left_value, right_value]: [ValueId; 2],
        [left, right]: [Interval; 2],
    ) -> Option<Interval> {
        use MathOp::*;
        let are_non_negative = self.non_negative.contains(left_value) && self.non_negative.contains(right_value);
        Some(match op {
            Sub if ir.match_unary(right_value, Floor) == Some(left_value) => {
                self.bound_fractional_part(ir, left_value, left)
            }
            Add | Sub => {
                let sum = left.combine_ends(ir, op, if op == Add { right } else { right.swap_ends() });
                let may_cancel = op == Sub || !are_non_negative;
                if may_cancel && sum.has_per_frame_end(ir) { widen_for_rounding(ir, sum, left) } else { sum }
            }
            Min | Max => left.combine_ends(ir, op, right),
            Mul if left_value == right_value => bound_abs(ir, left).map(|end| ir.build_mul(end, end)),
            Mul if are_non_negative => left.combine_ends(ir, op, right),
            Mul => bound_corners(ir, op, left, right),
            Div => bound_quotient(ir, left, right, self.non_negative.contains(right_value)),
            // The bounds are computed without the barrier, so they may be rounded differently from the value.
            Barrier => widen_for_rounding(ir, left, left),
            Atan2 => Interval::create_angle_range(ir),
            _ => return None,
        })
    }

    /// Bounds the fractional part of `value`, which lies in `interval`.
    fn bound_fractional_part(&self, ir: &mut Ir, value: ValueId, interval: Interval) -> Interval {
        if self.region == Region::Frame || self.may_be_hashed.contains(value) {
            return Interval::from_constants(ir, 0.0, 1.0);
        }
        bound_fract(ir, interval)
    }
}

#[cfg(test)]
mod tests;
