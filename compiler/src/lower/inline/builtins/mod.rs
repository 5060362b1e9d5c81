//! Expands built-in functions into the IR's scalar operations, by the formulas of the WGSL specification.
//!
//! A function that works on each component separately is either an IR operation or a [`Formula`]. The others are in
//! [`geometry`].

mod bits;
mod formulas;
mod geometry;

use effuse_plan::{MathOp, ScalarType};
use naga::common::wgsl::TryToWgsl;
use naga::{MathFunction, TypeInner};
use smallvec::{SmallVec, smallvec};

use self::formulas::Formula;
use super::error::{Result, create_internal_error, create_unsupported_error};
use super::inliner::Inliner;
use super::operators::map_components;
use crate::ir::{Operands, ValueId};

impl Inliner<'_> {
    /// Builds a call to `function`. `first_type` is the type of the first of `arguments`.
    pub(super) fn call_builtin(
        &mut self,
        function: MathFunction,
        arguments: &[Operands],
        first_type: &TypeInner,
    ) -> Result<Operands> {
        let arguments: SmallVec<[&[ValueId]; 4]> = arguments.iter().map(Operands::as_slice).collect();
        if let Some(op) = find_math_op(function) {
            return Ok(self.build_componentwise(op, &arguments));
        }
        let formula = formulas::find_formula(function, self.program.is_user_defined);
        if let Some(formula) = formula.or_else(|| bits::find_formula(function)) {
            return self.apply_formula(formula, &arguments);
        }
        Ok(match (function, &arguments[..], first_type) {
            (MathFunction::Step, [edge, x], _) => {
                let is_reached = self.build_componentwise(MathOp::LessEqual, &[edge, x]);
                self.build_componentwise(MathOp::Convert(ScalarType::Float), &[&is_reached])
            }
            (MathFunction::Modf, [x], _) => {
                let integer_part = self.build_componentwise(MathOp::Trunc, &[x]);
                let fraction = self.build_componentwise(MathOp::Sub, &[x, &integer_part]);
                fraction.into_iter().chain(integer_part).collect()
            }
            (MathFunction::Dot, [left, right], _) => smallvec![self.build_dot_product(left, right)],
            (MathFunction::Length, [vector], _) => smallvec![self.build_length(vector)],
            (MathFunction::Distance, [start, end], _) => smallvec![self.build_distance(start, end)],
            (MathFunction::Normalize, [vector], _) => self.build_normalize(vector),
            (MathFunction::Cross, [left, right], _) => self.build_cross_product(left, right),
            (MathFunction::Reflect, [incident, normal], _) => self.build_reflect(incident, normal),
            (MathFunction::Refract, [incident, normal, [eta]], _) => self.build_refract(incident, normal, *eta),
            (MathFunction::FaceForward, [normal, incident, reference], _) => {
                self.build_face_forward(normal, incident, reference)
            }
            (MathFunction::Transpose, [matrix], TypeInner::Matrix { rows, .. }) => {
                geometry::transpose_matrix(matrix, *rows as usize)
            }
            (MathFunction::Determinant, [matrix], TypeInner::Matrix { rows, .. }) => {
                smallvec![self.build_determinant(matrix, *rows as usize)]
            }
            _ => {
                let message = match function.try_to_wgsl() {
                    Some(name) => format!("the built-in function `{name}` is not available"),
                    None => "this built-in function is not available".into(),
                };
                return Err(create_unsupported_error(message, "write out its formula"));
            }
        })
    }

    /// Applies `formula` to each component of `arguments`.
    fn apply_formula(&mut self, formula: Formula, arguments: &[&[ValueId]]) -> Result<Operands> {
        let ir = &mut *self.ir;
        Ok(match (formula, arguments.len()) {
            (Formula::Unary(build), 1) => map_components(arguments, |scalars| build(ir, scalars[0])),
            (Formula::Binary(build), 2) => map_components(arguments, |scalars| build(ir, scalars[0], scalars[1])),
            (Formula::Ternary(build), 3) => {
                map_components(arguments, |scalars| build(ir, scalars[0], scalars[1], scalars[2]))
            }
            (Formula::Quaternary(build), 4) => {
                map_components(arguments, |scalars| build(ir, scalars[0], scalars[1], scalars[2], scalars[3]))
            }
            _ => return Err(create_internal_error("a built-in function has the wrong number of arguments")),
        })
    }
}

/// Returns the IR operation that computes each component of `function`, if there is one.
fn find_math_op(function: MathFunction) -> Option<MathOp> {
    Some(match function {
        MathFunction::Abs => MathOp::Abs,
        MathFunction::Min => MathOp::Min,
        MathFunction::Max => MathOp::Max,
        MathFunction::Sign => MathOp::Sign,
        MathFunction::Floor => MathOp::Floor,
        MathFunction::Ceil => MathOp::Ceil,
        MathFunction::Round => MathOp::Round,
        MathFunction::Trunc => MathOp::Trunc,
        MathFunction::Fract => MathOp::Fract,
        MathFunction::Sqrt => MathOp::Sqrt,
        MathFunction::InverseSqrt => MathOp::InverseSqrt,
        MathFunction::Exp => MathOp::Exp,
        MathFunction::Exp2 => MathOp::Exp2,
        MathFunction::Log => MathOp::Log,
        MathFunction::Log2 => MathOp::Log2,
        MathFunction::Pow => MathOp::Pow,
        MathFunction::Sin => MathOp::Sin,
        MathFunction::Cos => MathOp::Cos,
        MathFunction::Tan => MathOp::Tan,
        MathFunction::Asin => MathOp::Asin,
        MathFunction::Acos => MathOp::Acos,
        MathFunction::Atan => MathOp::Atan,
        MathFunction::Atan2 => MathOp::Atan2,
        MathFunction::CountOneBits => MathOp::CountOnes,
        MathFunction::ReverseBits => MathOp::ReverseBits,
        MathFunction::FirstLeadingBit => MathOp::LeadingBit,
        _ => return None,
    })
}
