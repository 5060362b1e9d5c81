//! The intrinsics that annotate a value's derivatives or shape, and those that query such annotations.

use effuse_plan::{Axis, MathOp};

use super::arguments::ArgumentReader;
use crate::ir::{HintOperands, InteriorQuery, Ir, Operands, ValueId};
use crate::lower::inline::error::Result;

/// The components of the result of `get_interior`.
const INTERIOR_QUERIES: [InteriorQuery; 3] = [InteriorQuery::Minimum, InteriorQuery::DiscLimit, InteriorQuery::IsKnown];

pub(super) fn mark_derivatives(ir: &mut Ir, arguments: &mut ArgumentReader) -> Result<Operands> {
    let position: [ValueId; 2] = arguments.read_vector()?;
    let x_derivative: [ValueId; 2] = arguments.read_vector()?;
    let y_derivative: [ValueId; 2] = arguments.read_vector()?;
    let mut result = Operands::new();
    for (component, value) in position.into_iter().enumerate() {
        let gradient = [x_derivative[component], y_derivative[component]];
        result.push(ir.build_hint(HintOperands::Derivatives { value, gradient }));
    }
    Ok(result)
}

pub(super) fn mark_continuous(ir: &mut Ir, arguments: &mut ArgumentReader) -> Result<ValueId> {
    let value = arguments.read_scalar()?;
    let inputs = arguments.read_vector()?;
    Ok(ir.build_hint(HintOperands::Continuous { value, inputs }))
}

pub(super) fn mark_gradient(ir: &mut Ir, arguments: &mut ArgumentReader) -> Result<ValueId> {
    let [value, proxy] = arguments.read_vector()?;
    Ok(ir.build_hint(HintOperands::Proxy { value, proxy }))
}

pub(super) fn mark_interior(ir: &mut Ir, arguments: &mut ArgumentReader) -> Result<ValueId> {
    let [distance, depth, disc_limit] = arguments.read_vector()?;
    let minimum = ir.build_math(MathOp::Neg, &[depth]);
    Ok(ir.build_hint(HintOperands::Interior { distance, minimum, disc_limit }))
}

pub(super) fn query_gradient(ir: &mut Ir, arguments: &mut ArgumentReader) -> Result<Operands> {
    let value = arguments.read_scalar()?;
    Ok(Axis::BOTH.into_iter().map(|axis| ir.build_hint(HintOperands::Gradient { value, axis })).collect())
}

/// Queries the shape of a signed distance or, if `is_hole`, of its negation.
pub(super) fn query_interior(ir: &mut Ir, arguments: &mut ArgumentReader, is_hole: bool) -> Result<Operands> {
    let distance = arguments.read_scalar()?;
    let hints = INTERIOR_QUERIES.map(|query| ir.build_hint(HintOperands::Query { distance, query, is_hole }));
    Ok(Operands::from_slice(&hints))
}
