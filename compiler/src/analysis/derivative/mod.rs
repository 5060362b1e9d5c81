//! Forward-mode automatic differentiation with respect to the pixel position.

use std::f64::consts::LN_2;

use effuse_plan::{Axis, MathOp};

use crate::ir::{Ir, Op, Operands, ValueId};

/// The derivatives of a value along x and y, per pixel.
pub(crate) type Gradient = [ValueId; 2];

/// Below this length, the direction of a vector is rounding error.
const MIN_LENGTH: f64 = 1e-6;
/// The direction that such a vector is given. It is not perpendicular to any axis or diagonal of the xy plane.
const FALLBACK_DIRECTION: [f64; MAX_COMPONENT_COUNT] = [0.6, 0.8, 0.0, 0.0];
/// The number of components in the widest vector.
const MAX_COMPONENT_COUNT: usize = 4;

impl Ir {
    /// Returns the gradient of `id` if it is a per-frame value or a pixel coordinate.
    pub fn get_leaf_gradient(&mut self, id: ValueId) -> Option<Gradient> {
        if self.is_per_frame(id) {
            return Some([self.build_float(0.0); 2]);
        }
        let Op::Variable(variable) = self[id].op else { return None };
        let pixel_axis = variable.get_pixel_axis()?;
        Some(Axis::BOTH.map(|axis| self.build_float(f64::from(axis == pixel_axis))))
    }

    /// Builds the differences of `value` across the pixel quad.
    pub fn build_quad_differences(&mut self, value: ValueId) -> Gradient {
        Axis::BOTH.map(|axis| self.build_derivative(axis, value))
    }

    /// Builds the gradient of `result`, which is `op` of `operands`, from the operands' `gradients`.
    ///
    /// At a discontinuity or a fold, it is the gradient on one side.
    pub fn apply_chain_rule(
        &mut self,
        op: MathOp,
        result: ValueId,
        operands: &[ValueId],
        gradients: &[Gradient],
    ) -> Gradient {
        let zero = self.build_float(0.0);
        match (op, operands, gradients) {
            (MathOp::Fract | MathOp::NanToZero, _, &[gradient]) => gradient,
            (MathOp::Neg, _, &[gradient]) => self.negate_gradient(gradient),
            (MathOp::Select, &[condition, ..], &[_, if_true, if_false]) => {
                self.select_gradient(condition, if_true, if_false)
            }
            (MathOp::Abs, &[operand], &[gradient]) => {
                let is_negative = self.build_math(MathOp::Less, &[operand, zero]);
                let negated = self.negate_gradient(gradient);
                self.select_gradient(is_negative, negated, gradient)
            }
            // At a tie, exactly one of `min(x, 0)` and `max(x, 0)` has the gradient of x, so their sum does too.
            (MathOp::Min, _, &[if_ordered, otherwise]) | (MathOp::Max, _, &[otherwise, if_ordered]) => {
                let is_ordered = self.build_math(MathOp::LessEqual, operands);
                self.select_gradient(is_ordered, if_ordered, otherwise)
            }
            _ => {
                let mut sum = [zero; 2];
                for (operand_index, &gradient) in gradients.iter().enumerate() {
                    if gradient != [zero; 2] {
                        let partial = self.build_partial_derivative(op, result, operands, operand_index);
                        sum = self.add_scaled_gradient(sum, gradient, partial);
                    }
                }
                sum
            }
        }
    }

    /// Builds the derivative of `result`, which is `op` of `operands`, with respect to the one at `operand_index`.
    fn build_partial_derivative(
        &mut self,
        op: MathOp,
        result: ValueId,
        operands: &[ValueId],
        operand_index: usize,
    ) -> ValueId {
        use MathOp::*;
        let [zero, one] = [0.0, 1.0].map(|constant| self.build_float(constant));
        match (op, operands, operand_index) {
            (Add, ..) | (Sub | Rem, _, 0) => one,
            (Sub, ..) => self.build_float(-1.0),
            (Mul, &[_, factor], 0) | (Mul, &[factor, _], 1) => factor,
            (Div, &[_, divisor], 0) => self.build_reciprocal(divisor),
            (Div, &[_, divisor], _) => {
                let numerator = self.build_neg(result);
                self.build_guarded_quotient(numerator, divisor)
            }
            (Rem, &[dividend, divisor], _) => {
                let numerator = self.build_sub(result, dividend);
                self.build_guarded_quotient(numerator, divisor)
            }
            (Pow, &[base, exponent], 0) => {
                let numerator = self.build_mul(result, exponent);
                self.build_guarded_quotient(numerator, base)
            }
            (Pow, &[base, _], _) => {
                let positive_base = self.build_math_with_constant(Max, base, f32::MIN_POSITIVE.into());
                let logarithm = self.build_math(Log, &[positive_base]);
                self.build_mul(result, logarithm)
            }
            (Atan, &[y], _) => self.build_arctangent_derivative([y, one], operand_index),
            (Atan2, &[y, x], _) => self.build_arctangent_derivative([y, x], operand_index),
            (_, &[operand], _) => self.build_unary_derivative(op, result, operand).unwrap_or(zero),
            _ => zero,
        }
    }

    /// Builds the derivative of `result`, which is `op` of `operand`. Returns `None` if `op` is piecewise constant.
    fn build_unary_derivative(&mut self, op: MathOp, result: ValueId, operand: ValueId) -> Option<ValueId> {
        use MathOp::*;
        let one = self.build_float(1.0);
        Some(match op {
            Sin => self.build_math(Cos, &[operand]),
            Cos => {
                let sine = self.build_math(Sin, &[operand]);
                self.build_neg(sine)
            }
            Tan => {
                let square = self.build_mul(result, result);
                self.build_add(one, square)
            }
            Asin | Acos => {
                let square = self.build_mul(operand, operand);
                let complement = self.build_sub(one, square);
                let sign = self.build_float(if op == Asin { 1.0 } else { -1.0 });
                let root = self.build_math(Sqrt, &[complement]);
                self.build_guarded_quotient(sign, root)
            }
            Exp => result,
            Exp2 => self.build_math_with_constant(Mul, result, LN_2),
            Log => self.build_guarded_quotient(one, operand),
            Log2 => {
                let numerator = self.build_float(LN_2.recip());
                self.build_guarded_quotient(numerator, operand)
            }
            Sqrt => {
                let half = self.build_float(0.5);
                self.build_guarded_quotient(half, result)
            }
            InverseSqrt => {
                let numerator = self.build_math_with_constant(Mul, result, -0.5);
                self.build_guarded_quotient(numerator, operand)
            }
            _ => return None,
        })
    }

    /// Builds the derivative of `atan2(y, x)` with respect to the operand at `operand_index`.
    fn build_arctangent_derivative(&mut self, [y, x]: [ValueId; 2], operand_index: usize) -> ValueId {
        let squares = [y, x].map(|component| self.build_mul(component, component));
        let numerator = if operand_index == 0 { x } else { self.build_neg(y) };
        let squared_length = self.build_math(MathOp::Add, &squares);
        self.build_guarded_quotient(numerator, squared_length)
    }

    /// Builds a quotient that is 0 where `denominator` is, since one infinite term would make a whole gradient NaN.
    fn build_guarded_quotient(&mut self, numerator: ValueId, denominator: ValueId) -> ValueId {
        let zero = self.build_float(0.0);
        let is_singular = self.build_math(MathOp::Equal, &[denominator, zero]);
        let reciprocal = self.build_reciprocal(denominator);
        let guarded_reciprocal = self.build_select(is_singular, zero, reciprocal);
        self.build_mul(numerator, guarded_reciprocal)
    }

    /// Returns the position-dependent components of a vector, if `id` is its length.
    pub fn find_length_components(&self, id: ValueId) -> Option<Operands> {
        let mut pending_terms = Operands::from_slice(&[self.match_unary(id, MathOp::Sqrt)?]);
        let mut components = Operands::new();
        while let Some(term) = pending_terms.pop() {
            match (self[term].op, &self[term].operands[..]) {
                _ if self.is_per_frame(term) => {}
                (Op::Math(MathOp::Mul), &[left, right]) if left == right => components.push(left),
                (Op::Math(MathOp::Add), &[left, right]) => pending_terms.extend([left, right]),
                _ => return None,
            }
            if components.len() + pending_terms.len() > MAX_COMPONENT_COUNT {
                return None;
            }
        }
        Some(components)
    }

    /// Builds the gradient of a vector's `length`, from each of its `components` and that component's gradient.
    ///
    /// Unlike the gradient of a square root, it does not vanish where the length is 0.
    pub fn build_length_gradient(&mut self, length: ValueId, components: &[(ValueId, Gradient)]) -> Gradient {
        let [zero, one] = [0.0, 1.0].map(|constant| self.build_float(constant));
        let is_degenerate = self.build_math_with_constant(MathOp::Less, length, MIN_LENGTH);
        let mut sum = [zero; 2];
        for (&(component, gradient), fallback) in components.iter().zip(FALLBACK_DIRECTION) {
            let fallback = if components.len() == 1 { one } else { self.build_float(fallback) };
            let direction = self.build_select(is_degenerate, fallback, component);
            sum = self.add_scaled_gradient(sum, gradient, direction);
        }
        let divisor = self.build_select(is_degenerate, one, length);
        let scale = self.build_reciprocal(divisor);
        self.add_scaled_gradient([zero; 2], sum, scale)
    }

    /// Builds `sum + gradient * factor`. Terms with a constant 0 are left out, since the other factor may be infinite.
    fn add_scaled_gradient(&mut self, sum: Gradient, gradient: Gradient, factor: ValueId) -> Gradient {
        let zero = self.build_float(0.0);
        [0, 1].map(|axis| {
            if gradient[axis] == zero || factor == zero {
                return sum[axis];
            }
            let term = self.build_mul(gradient[axis], factor);
            if sum[axis] == zero { term } else { self.build_add(sum[axis], term) }
        })
    }

    fn negate_gradient(&mut self, gradient: Gradient) -> Gradient {
        let zero = self.build_float(0.0);
        gradient.map(|component| if component == zero { zero } else { self.build_neg(component) })
    }

    fn select_gradient(&mut self, condition: ValueId, if_true: Gradient, if_false: Gradient) -> Gradient {
        [0, 1].map(|axis| self.build_select(condition, if_true[axis], if_false[axis]))
    }
}

#[cfg(test)]
mod tests;
