//! Intervals, and the rules that bound one operation from the intervals of its operands.

use std::f64::consts::PI;

use effuse_plan::MathOp;

use crate::ir::{Ir, ValueId, ValueType};

/// Replaces infinity, which WGSL need not support.
pub(super) const MAX_BOUND: f64 = f32::MAX as f64;
/// The relative error of a few roundings of an f32.
const ROUNDING_MARGIN: f64 = 1.0 / (1 << 21) as f64;

/// The bounds of a value.
///
/// Those of a number are floats. Those of a boolean are booleans: `low` says whether it must hold, and `high`
/// whether it may.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interval {
    pub low: ValueId,
    pub high: ValueId,
}

impl Interval {
    pub fn new(low: ValueId, high: ValueId) -> Self {
        Self { low, high }
    }

    pub fn from_constants(ir: &mut Ir, low: f64, high: f64) -> Self {
        Self::new(ir.build_float(low), ir.build_float(high))
    }

    pub(super) fn create_unbounded(ir: &mut Ir, ty: ValueType) -> Self {
        match ty {
            ValueType::Bool => Self::new(ir.build_bool(false), ir.build_bool(true)),
            _ => Self::from_constants(ir, -MAX_BOUND, MAX_BOUND),
        }
    }

    pub(super) fn create_angle_range(ir: &mut Ir) -> Self {
        Self::from_constants(ir, -PI, PI)
    }

    pub fn to_array(self) -> [ValueId; 2] {
        [self.low, self.high]
    }

    /// Applies `function` to the low end, then to the high end.
    pub fn map(self, mut function: impl FnMut(ValueId) -> ValueId) -> Self {
        Self::new(function(self.low), function(self.high))
    }

    /// Swaps the ends, for an operation that decreases with its operand.
    pub(super) fn swap_ends(self) -> Self {
        Self::new(self.high, self.low)
    }

    pub(super) fn has_per_frame_end(self, ir: &Ir) -> bool {
        ir.is_per_frame(self.low) || ir.is_per_frame(self.high)
    }

    /// Bounds a unary operation that increases with its operand.
    pub(super) fn apply_to_ends(self, ir: &mut Ir, op: MathOp) -> Self {
        self.map(|end| ir.build_math(op, &[end]))
    }

    /// Bounds a binary operation that increases with both operands.
    pub(super) fn combine_ends(self, ir: &mut Ir, op: MathOp, other: Self) -> Self {
        Self::new(ir.build_math(op, &[self.low, other.low]), ir.build_math(op, &[self.high, other.high]))
    }

    /// Intersects the interval with the range from `-limit` to `limit`.
    pub(super) fn clamp_ends(self, ir: &mut Ir, limit: f64) -> Self {
        Self::new(
            ir.build_math_with_constant(MathOp::Max, self.low, -limit),
            ir.build_math_with_constant(MathOp::Min, self.high, limit),
        )
    }

    /// Makes the interval of a float unbounded where `condition` holds.
    pub(super) fn discard_if(self, ir: &mut Ir, condition: ValueId) -> Self {
        let unbounded = Self::create_unbounded(ir, ValueType::Float);
        Self::new(
            ir.build_select(condition, unbounded.low, self.low),
            ir.build_select(condition, unbounded.high, self.high),
        )
    }
}

/// Widens the interval of a `sum` by its rounding error, which is proportional to the magnitude of its terms. One
/// `term` and the sum together bound that magnitude.
pub(super) fn widen_for_rounding(ir: &mut Ir, sum: Interval, term: Interval) -> Interval {
    let mut move_end = |op: MathOp, sum_end: ValueId, term_end: ValueId| {
        let magnitudes = [sum_end, term_end].map(|end| ir.build_math(MathOp::Abs, &[end]));
        let magnitude = ir.build_math(MathOp::Max, &magnitudes);
        let margin = ir.build_math_with_constant(MathOp::Mul, magnitude, ROUNDING_MARGIN);
        ir.build_math(op, &[sum_end, margin])
    };
    Interval::new(move_end(MathOp::Sub, sum.low, term.low), move_end(MathOp::Add, sum.high, term.high))
}

pub(super) fn bound_abs(ir: &mut Ir, interval: Interval) -> Interval {
    let negated = interval.swap_ends().apply_to_ends(ir, MathOp::Neg);
    let distance_from_zero = ir.build_math(MathOp::Max, &[interval.low, negated.low]);
    Interval::new(
        ir.build_math_with_constant(MathOp::Max, distance_from_zero, 0.0),
        ir.build_math(MathOp::Max, &[interval.high, negated.high]),
    )
}

pub(super) fn bound_fract(ir: &mut Ir, interval: Interval) -> Interval {
    let full_range = Interval::from_constants(ir, 0.0, 1.0);
    let floors = interval.apply_to_ends(ir, MathOp::Floor);
    let is_continuous = ir.build_math(MathOp::Equal, &floors.to_array());
    let mut build_end = |end: ValueId, floor: ValueId, fallback: ValueId| {
        let fraction = ir.build_sub(end, floor);
        ir.build_select(is_continuous, fraction, fallback)
    };
    Interval::new(
        build_end(interval.low, floors.low, full_range.low),
        build_end(interval.high, floors.high, full_range.high),
    )
}

/// Bounds a sine or a cosine from its value at the midpoint, since its derivative is at most 1.
pub(super) fn bound_wave(ir: &mut Ir, op: MathOp, angle: Interval) -> Interval {
    let halves = angle.map(|end| ir.build_math_with_constant(MathOp::Mul, end, 0.5));
    // The margin covers the rounding of the midpoint, and a GPU's own range reduction.
    let halves = widen_for_rounding(ir, halves, halves);
    let radius = ir.build_sub(halves.high, halves.low);
    let midpoint = ir.build_add(halves.low, halves.high);
    // A driver's sine of a huge angle may be NaN, and with a radius of 2 the midpoint does not matter.
    let is_narrow = ir.build_math_with_constant(MathOp::Less, radius, 2.0);
    let zero = ir.build_float(0.0);
    let safe_midpoint = ir.build_select(is_narrow, midpoint, zero);
    let center = ir.build_math(op, &[safe_midpoint]);
    Interval::new(ir.build_sub(center, radius), ir.build_add(center, radius)).clamp_ends(ir, 1.0)
}

/// Bounds a product or a quotient that is monotonic in each operand, and so has its extremes at the corners.
pub(super) fn bound_corners(ir: &mut Ir, op: MathOp, left: Interval, right: Interval) -> Interval {
    if right.low == right.high
        && let Some(constant) = ir.get_constant(right.low)
    {
        let ordered = if constant.is_sign_negative() { left.swap_ends() } else { left };
        return ordered.combine_ends(ir, op, right);
    }
    let [[low_low, low_high], [high_low, high_high]] =
        left.to_array().map(|left_end| right.to_array().map(|right_end| ir.build_math(op, &[left_end, right_end])));
    // The corners are paired so that the simplifier removes the duplicates if either interval is a point.
    let pairs =
        if left.low == left.high { [[low_low, low_high]; 2] } else { [[low_low, high_low], [low_high, high_high]] };
    let mut build_extreme = |extreme: MathOp| {
        let candidates = pairs.map(|pair| ir.build_math(extreme, &pair));
        ir.build_math(extreme, &candidates)
    };
    Interval::new(build_extreme(MathOp::Min), build_extreme(MathOp::Max))
}

pub(super) fn bound_quotient(
    ir: &mut Ir,
    dividend: Interval,
    divisor: Interval,
    is_divisor_non_negative: bool,
) -> Interval {
    if divisor.low == divisor.high {
        return bound_corners(ir, MathOp::Div, dividend, divisor);
    }
    if is_divisor_non_negative {
        // A GPU flushes a smaller divisor to 0.
        let positive_divisor =
            divisor.map(|end| ir.build_math_with_constant(MathOp::Max, end, f32::MIN_POSITIVE.into()));
        return bound_corners(ir, MathOp::Div, dividend, positive_divisor);
    }
    let zero = ir.build_float(0.0);
    let starts_below_zero = ir.build_math(MathOp::LessEqual, &[divisor.low, zero]);
    let ends_above_zero = ir.build_math(MathOp::LessEqual, &[zero, divisor.high]);
    let contains_zero = ir.build_math(MathOp::And, &[starts_below_zero, ends_above_zero]);
    bound_corners(ir, MathOp::Div, dividend, divisor).discard_if(ir, contains_zero)
}

pub(super) fn bound_select(ir: &mut Ir, condition: Interval, if_true: Interval, if_false: Interval) -> Interval {
    let Interval { low: must_hold, high: may_hold } = condition;
    let [lower_of, higher_of] = match ir[if_true.low].ty {
        ValueType::Bool => [MathOp::And, MathOp::Or],
        _ => [MathOp::Min, MathOp::Max],
    };
    let mut build_end = |hull_op: MathOp, true_end: ValueId, false_end: ValueId| {
        let hull = ir.build_math(hull_op, &[true_end, false_end]);
        let if_uncertain = ir.build_select(may_hold, hull, false_end);
        ir.build_select(must_hold, true_end, if_uncertain)
    };
    Interval::new(build_end(lower_of, if_true.low, if_false.low), build_end(higher_of, if_true.high, if_false.high))
}

/// Bounds a comparison of two values of `operand_type`.
pub(super) fn bound_comparison(
    ir: &mut Ir,
    op: MathOp,
    operand_type: ValueType,
    [left, right]: [Interval; 2],
) -> Option<Interval> {
    match (op, operand_type) {
        (MathOp::Less | MathOp::LessEqual, ValueType::Float) => Some(left.swap_ends().combine_ends(ir, op, right)),
        // As floats, the bounds of two large integers may be equal when the integers are not.
        (MathOp::Less | MathOp::LessEqual, _) => Some(Interval::new(
            ir.build_math(MathOp::Less, &[left.high, right.low]),
            ir.build_math(MathOp::LessEqual, &[left.low, right.high]),
        )),
        (MathOp::Equal, ValueType::Float) => {
            let mut build_overlap_test = |left: Interval, right: Interval| {
                let is_left_not_above = ir.build_math(MathOp::LessEqual, &[left.low, right.high]);
                let is_right_not_above = ir.build_math(MathOp::LessEqual, &[right.low, left.high]);
                ir.build_math(MathOp::And, &[is_left_not_above, is_right_not_above])
            };
            // With their ends swapped, the intervals overlap only if both are the same point.
            Some(Interval::new(
                build_overlap_test(left.swap_ends(), right.swap_ends()),
                build_overlap_test(left, right),
            ))
        }
        _ => None,
    }
}

/// Bounds only the integer operations that it takes to show that an integer hash, as a float, lies between 0 and 1.
pub(super) fn bound_integer_operation(ir: &mut Ir, op: MathOp, left: ValueId, right: ValueId) -> Option<Interval> {
    let constant = ir.get_constant(right)?;
    let high = match (op, ir[left].ty) {
        (MathOp::ShiftRight, ValueType::Uint) => u32::MAX.wrapping_shr(constant as u32).into(),
        (MathOp::And, ValueType::Uint) => constant,
        _ => return None,
    };
    Some(Interval::from_constants(ir, 0.0, high))
}
