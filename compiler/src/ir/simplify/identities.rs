//! Algebraic identities that remove an operation or make it cheaper.

use effuse_plan::MathOp;

use crate::ir::arena::Ir;
use crate::ir::ids::ValueId;
use crate::ir::op::Op;
use crate::ir::value_type::ValueType;

impl Ir {
    pub(super) fn apply_identities(&mut self, op: MathOp, ty: ValueType, operands: &[ValueId]) -> Option<ValueId> {
        match *operands {
            [operand] => self.apply_unary_identities(op, operand),
            [left, right] if op.is_commutative() && self.get_constant(left).is_some() => {
                self.apply_binary_identities(op, ty, right, left)
            }
            [left, right] => self.apply_binary_identities(op, ty, left, right),
            _ => None,
        }
    }

    fn apply_unary_identities(&mut self, op: MathOp, operand: ValueId) -> Option<ValueId> {
        let (Op::Math(inner_op), &[inner_operand]) = (self[operand].op, &self[operand].operands[..]) else {
            return None;
        };
        match (op, inner_op) {
            (MathOp::Neg, MathOp::Neg) => Some(inner_operand),
            // These are even functions.
            (MathOp::Abs | MathOp::Cos, MathOp::Neg | MathOp::Abs) => Some(self.build_math(op, &[inner_operand])),
            _ if op.is_rounding() && inner_op.is_rounding() => Some(operand),
            _ => None,
        }
    }

    /// If `op` is commutative, only `right` may be a constant.
    fn apply_binary_identities(&mut self, op: MathOp, ty: ValueType, left: ValueId, right: ValueId) -> Option<ValueId> {
        use MathOp::{Abs, Add, And, Div, Max, Min, Mul, Neg, Or, ShiftLeft, ShiftRight, Sub, Xor};

        let is_float = ty == ValueType::Float;
        match (op, self.get_constant(left), self.get_constant(right)) {
            (Add | Sub | Or | Xor | ShiftLeft | ShiftRight, _, Some(0.0)) | (Mul | Div, _, Some(1.0)) => Some(left),
            (Mul | And, _, Some(0.0)) => Some(right),
            (Mul, _, Some(-1.0)) => Some(self.build_neg(left)),
            (Mul, ..) if left == right => {
                let magnitude = self.match_unary(left, Abs).or(self.match_unary(left, Neg))?;
                Some(self.build_mul(magnitude, magnitude))
            }
            // The reciprocal of a power of two is exact.
            (Div, _, Some(divisor)) if is_float && divisor.abs().log2().fract() == 0.0 => {
                Some(self.build_math_with_constant(Mul, left, divisor.recip()))
            }
            (Div, Some(0.0), _) if is_float => Some(left),
            (Min | Max, ..) if left == right => Some(left),
            (Sub, ..) if left == right => Some(self.build_constant(ty, 0.0)),
            (Sub, Some(0.0), _) if is_float => Some(self.build_neg(right)),
            (Sub, ..) => self.match_unary(right, Neg).map(|negated| self.build_add(left, negated)),
            (Add, ..) => self.simplify_sum(left, right),
            _ => None,
        }
    }

    fn simplify_sum(&mut self, left: ValueId, right: ValueId) -> Option<ValueId> {
        if self.get_constant(right) == Some(0.5)
            && let Some(coordinate) = self.match_unary(left, MathOp::Floor)
            && self.is_pixel_center(coordinate)
        {
            return Some(coordinate);
        }
        if let Some(negated) = self.match_unary(right, MathOp::Neg) {
            return Some(self.build_sub(left, negated));
        }
        self.match_unary(left, MathOp::Neg).map(|negated| self.build_sub(right, negated))
    }
}
