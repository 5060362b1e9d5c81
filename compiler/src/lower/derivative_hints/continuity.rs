//! Classifies each value by the worst discontinuity that it may have between two neighboring pixels.

use effuse_plan::MathOp;

use crate::ir::{HintOperands, Ir, Op, ValueId, ValueMap, ValueType};

/// The kinds of discontinuity, in order of severity.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Continuity {
    /// An affine function of the pixel coordinates.
    #[default]
    Affine,
    /// Differences across the quad are accurate.
    Smooth,
    /// It has a clamp or a cone point. That makes a thin shape's antialiasing wrong, but not a mip level.
    Kinked,
    /// Its derivative changes sign along a line.
    Folded,
    /// The value itself is discontinuous.
    Jumping,
}

/// The classification of one value.
#[derive(Clone, Copy, Default)]
pub(super) struct ContinuityClass {
    /// For a hinted value, this counts only the operations after the hint.
    pub continuity: Continuity,
    /// Whether it depends on a `Hint::Derivatives`, so that it must not depend on the other pixels of its quad.
    pub is_hinted: bool,
}

impl ContinuityClass {
    /// Returns whether it must be treated as at least as discontinuous as `continuity`.
    pub fn is_at_least(self, continuity: Continuity) -> bool {
        self.is_hinted || self.continuity >= continuity
    }

    /// Returns the class after an operation whose own continuity is `continuity`.
    fn apply_operation(self, continuity: Continuity) -> Self {
        Self { continuity: self.continuity.max(continuity), ..self }
    }
}

/// Classifies `values`, which are in post-order.
pub(super) fn classify_values(ir: &Ir, values: &[ValueId]) -> ValueMap<ContinuityClass> {
    let mut classes = ValueMap::default();
    for &id in values {
        let class = classify_value(ir, id, &classes);
        classes.insert(id, class);
    }
    classes
}

fn classify_value(ir: &Ir, id: ValueId, classes: &ValueMap<ContinuityClass>) -> ContinuityClass {
    if ir.is_per_frame(id) || ir.is_pixel_coordinate(id) || ir[id].op.is_texture() {
        return ContinuityClass::default();
    }
    match ir.match_hint(id) {
        Some(HintOperands::Derivatives { .. }) => {
            return ContinuityClass { continuity: Continuity::Smooth, is_hinted: true };
        }
        Some(HintOperands::Continuous { value, inputs }) => {
            let has_jumping_input = join_classes(&inputs, classes).is_at_least(Continuity::Jumping);
            let continuity = if has_jumping_input { classes[value].continuity } else { Continuity::Smooth };
            return ContinuityClass { continuity, ..classes[value] };
        }
        Some(HintOperands::Proxy { value, .. } | HintOperands::Interior { distance: value, .. }) => {
            return classes[value];
        }
        _ => {}
    }
    let operands = &ir[id].operands;
    match ir[id].op {
        Op::Math(op) => join_classes(operands, classes).apply_operation(classify_operation(ir, op, operands)),
        // The chain rule enters no loop or texture, so only a jump in one of its inputs counts.
        Op::Loop { .. } | Op::Fetch | Op::FetchBilinear | Op::Sample { .. } => {
            let inputs = join_classes(&ir.collect_invariant_inputs(id), classes);
            let has_jump = inputs.continuity == Continuity::Jumping;
            ContinuityClass { continuity: if has_jump { Continuity::Jumping } else { Continuity::Smooth }, ..inputs }
        }
        _ => join_classes(operands, classes).apply_operation(Continuity::Smooth),
    }
}

/// Returns the least class that covers all of `values`.
fn join_classes(values: &[ValueId], classes: &ValueMap<ContinuityClass>) -> ContinuityClass {
    let mut joined = ContinuityClass::default();
    for &id in values {
        joined.continuity = joined.continuity.max(classes[id].continuity);
        joined.is_hinted |= classes[id].is_hinted;
    }
    joined
}

/// Returns the discontinuity that `op` itself introduces.
fn classify_operation(ir: &Ir, op: MathOp, operands: &[ValueId]) -> Continuity {
    let has_per_frame_operand = operands.iter().any(|&operand| ir.is_per_frame(operand));
    let has_float_operand = operands.iter().any(|&operand| ir[operand].ty == ValueType::Float);
    match op {
        _ if is_linear_operation(ir, op, operands) => Continuity::Affine,
        _ if op.is_rounding() => Continuity::Jumping,
        MathOp::Fract | MathOp::Rem | MathOp::Sign | MathOp::Atan2 => Continuity::Jumping,
        MathOp::Less | MathOp::LessEqual => Continuity::Jumping,
        MathOp::Convert(_) | MathOp::Bitcast(_) if has_float_operand => Continuity::Jumping,
        MathOp::Min | MathOp::Max if has_per_frame_operand => Continuity::Kinked,
        MathOp::Sqrt => Continuity::Kinked,
        MathOp::Abs | MathOp::Min | MathOp::Max => Continuity::Folded,
        // A select jumps through its condition. An equality holds only at isolated points, so it is no jump.
        _ => Continuity::Smooth,
    }
}

/// Returns whether `op` is a linear function of those `operands` that vary with position.
pub(super) fn is_linear_operation(ir: &Ir, op: MathOp, operands: &[ValueId]) -> bool {
    match (op, operands) {
        (MathOp::Add | MathOp::Sub | MathOp::Neg, _) => true,
        (MathOp::Mul, &[left, right]) => ir.is_per_frame(left) || ir.is_per_frame(right),
        (MathOp::Div, &[_, divisor]) => ir.is_per_frame(divisor),
        (MathOp::Select, &[condition, _, _]) => ir.is_per_frame(condition),
        _ => false,
    }
}
