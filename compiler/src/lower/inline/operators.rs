//! Expands operators on vectors and matrices into scalar operations.

use effuse_plan::{Axis, MathOp};
use naga::{BinaryOperator, DerivativeAxis, TypeInner};

use super::inliner::Inliner;
use crate::ir::{Op, Operands, ValueId, ValueType};

/// Reduces a shift amount modulo 32.
const SHIFT_AMOUNT_MASK: f64 = 31.0;

/// An operand of a binary operator.
#[derive(Clone, Copy)]
pub(super) struct TypedOperand<'o> {
    pub scalars: &'o [ValueId],
    pub ty: &'o TypeInner,
}

impl Inliner<'_> {
    pub(super) fn build_binary_operator(
        &mut self,
        operator: BinaryOperator,
        left: TypedOperand,
        right: TypedOperand,
    ) -> Operands {
        let operands = [left.scalars, right.scalars];
        let swapped_operands = [right.scalars, left.scalars];
        match operator {
            BinaryOperator::Add => self.build_componentwise(MathOp::Add, &operands),
            BinaryOperator::Subtract => self.build_componentwise(MathOp::Sub, &operands),
            BinaryOperator::Multiply => self.build_product(left, right),
            BinaryOperator::Divide => self.build_componentwise(MathOp::Div, &operands),
            BinaryOperator::Modulo => self.build_componentwise(MathOp::Rem, &operands),
            BinaryOperator::Equal => self.build_componentwise(MathOp::Equal, &operands),
            BinaryOperator::NotEqual => {
                let is_equal = self.build_componentwise(MathOp::Equal, &operands);
                self.build_componentwise(MathOp::Not, &[&is_equal])
            }
            BinaryOperator::Less => self.build_componentwise(MathOp::Less, &operands),
            BinaryOperator::LessEqual => self.build_componentwise(MathOp::LessEqual, &operands),
            BinaryOperator::Greater => self.build_componentwise(MathOp::Less, &swapped_operands),
            BinaryOperator::GreaterEqual => self.build_componentwise(MathOp::LessEqual, &swapped_operands),
            BinaryOperator::And | BinaryOperator::LogicalAnd => self.build_componentwise(MathOp::And, &operands),
            BinaryOperator::InclusiveOr | BinaryOperator::LogicalOr => self.build_componentwise(MathOp::Or, &operands),
            BinaryOperator::ExclusiveOr => self.build_componentwise(MathOp::Xor, &operands),
            BinaryOperator::ShiftLeft => self.build_shift(MathOp::ShiftLeft, left.scalars, right.scalars),
            BinaryOperator::ShiftRight => self.build_shift(MathOp::ShiftRight, left.scalars, right.scalars),
        }
    }

    /// Builds `left * right`, which is a matrix product unless an operand is a scalar or both are vectors.
    fn build_product(&mut self, left: TypedOperand, right: TypedOperand) -> Operands {
        match (left.ty, right.ty) {
            (TypeInner::Matrix { columns, .. }, TypeInner::Matrix { .. } | TypeInner::Vector { .. }) => {
                let right_columns = right.scalars.chunks(*columns as usize);
                right_columns.flat_map(|column| self.build_matrix_vector_product(left.scalars, column)).collect()
            }
            (TypeInner::Vector { .. }, TypeInner::Matrix { .. }) => {
                let right_columns = right.scalars.chunks(left.scalars.len());
                right_columns.map(|column| self.build_dot_product(left.scalars, column)).collect()
            }
            _ => self.build_componentwise(MathOp::Mul, &[left.scalars, right.scalars]),
        }
    }

    fn build_shift(&mut self, op: MathOp, values: &[ValueId], amounts: &[ValueId]) -> Operands {
        // WGSL takes the amount modulo 32, but naga passes it on to drivers that do not.
        let masked_amounts: Operands = amounts
            .iter()
            .map(|&amount| self.ir.build_math_with_constant(MathOp::And, amount, SHIFT_AMOUNT_MASK))
            .collect();
        self.build_componentwise(op, &[values, &masked_amounts])
    }

    /// Applies `op` to each component of `operands`. A scalar operand is broadcast to every component.
    pub(super) fn build_componentwise(&mut self, op: MathOp, operands: &[&[ValueId]]) -> Operands {
        map_components(operands, |components| self.build_source_math(op, components))
    }

    /// Combines `components`, of which there is at least one, with `op` from left to right.
    pub(super) fn build_reduction(&mut self, op: MathOp, components: &[ValueId]) -> ValueId {
        let mut result = components[0];
        for &component in &components[1..] {
            result = self.ir.build_math(op, &[result, component]);
        }
        result
    }

    /// Sums from the last component, as Mesa does, so that the classic float hashes reproduce their published images.
    pub(super) fn build_dot_product(&mut self, left: &[ValueId], right: &[ValueId]) -> ValueId {
        let mut products = self.build_componentwise(MathOp::Mul, &[left, right]);
        products.reverse();
        self.build_reduction(MathOp::Add, &products)
    }

    /// Multiplies the column-major `matrix` by `vector`.
    pub(super) fn build_matrix_vector_product(&mut self, matrix: &[ValueId], vector: &[ValueId]) -> Operands {
        let row_count = matrix.len() / vector.len();
        let mut result = Operands::new();
        for row in 0..row_count {
            let columns = matrix.chunks(row_count).zip(vector);
            let terms: Operands = columns.map(|(column, &weight)| self.ir.build_mul(column[row], weight)).collect();
            result.push(self.build_reduction(MathOp::Add, &terms));
        }
        result
    }

    /// Builds `dpdx`, `dpdy` or `fwidth` of `value`.
    pub(super) fn build_screen_derivative(&mut self, axis: DerivativeAxis, value: ValueId) -> ValueId {
        let mut differentiate = |axis| self.ir.intern_value(Op::Derivative(axis), ValueType::Float, &[value]);
        match axis {
            DerivativeAxis::X => differentiate(Axis::X),
            DerivativeAxis::Y => differentiate(Axis::Y),
            DerivativeAxis::Width => {
                let gradient = Axis::BOTH.map(differentiate);
                let magnitudes = gradient.map(|derivative| self.ir.build_math(MathOp::Abs, &[derivative]));
                self.ir.build_math(MathOp::Add, &magnitudes)
            }
        }
    }
}

/// Calls `build_component` with the corresponding components of `operands`, once for each component of the result. A
/// scalar operand is broadcast to every component.
pub(super) fn map_components(
    operands: &[&[ValueId]],
    mut build_component: impl FnMut(&[ValueId]) -> ValueId,
) -> Operands {
    let width = operands.iter().map(|operand| operand.len()).max().unwrap_or(0);
    let mut result = Operands::new();
    for index in 0..width {
        let components: Operands = operands.iter().map(|operand| operand[index.min(operand.len() - 1)]).collect();
        result.push(build_component(&components));
    }
    result
}
