//! The componentwise floating-point functions that are composed of several IR operations.

use std::f64::consts::PI;

use effuse_plan::{MathOp, ScalarType};
use naga::MathFunction;

use crate::ir::{Ir, ValueId};

/// `tanh` rounds to ±1 well within this magnitude, and beyond it the exponentials would overflow.
const MAX_TANH_ARGUMENT: f64 = 20.0;
/// Up to this magnitude of its first argument, the short form of `mix` is precise enough.
const MAX_SHORT_MIX_START: f64 = 16.0;

/// Builds one component of a function's result from the corresponding components of its arguments.
#[derive(Clone, Copy)]
pub(super) enum Formula {
    Unary(fn(&mut Ir, ValueId) -> ValueId),
    Binary(fn(&mut Ir, ValueId, ValueId) -> ValueId),
    Ternary(fn(&mut Ir, ValueId, ValueId, ValueId) -> ValueId),
    Quaternary(fn(&mut Ir, ValueId, ValueId, ValueId, ValueId) -> ValueId),
}

/// Returns the formula of `function`, if this module has one. `is_user_defined` selects the precise form of `mix`.
pub(super) fn find_formula(function: MathFunction, is_user_defined: bool) -> Option<Formula> {
    Some(match function {
        MathFunction::Clamp => Formula::Ternary(Ir::build_clamp),
        MathFunction::Saturate => Formula::Unary(Ir::build_saturate),
        MathFunction::Mix if is_user_defined => Formula::Ternary(build_precise_mix),
        MathFunction::Mix => Formula::Ternary(Ir::build_mix),
        MathFunction::SmoothStep => Formula::Ternary(build_smoothstep),
        MathFunction::Radians => Formula::Unary(|ir, x| ir.build_math_with_constant(MathOp::Mul, x, PI / 180.0)),
        MathFunction::Degrees => Formula::Unary(|ir, x| ir.build_math_with_constant(MathOp::Mul, x, 180.0 / PI)),
        MathFunction::Fma => Formula::Ternary(build_fma),
        MathFunction::Ldexp => Formula::Binary(build_ldexp),
        MathFunction::Sinh => Formula::Unary(build_sinh),
        MathFunction::Cosh => Formula::Unary(build_cosh),
        MathFunction::Tanh => Formula::Unary(build_tanh),
        MathFunction::Asinh => Formula::Unary(build_asinh),
        MathFunction::Acosh => Formula::Unary(build_acosh),
        MathFunction::Atanh => Formula::Unary(build_atanh),
        _ => return None,
    })
}

/// Builds `start * (1 - t) + end * t`. The short form, `start + (end - start) * t`, loses `end` next to a huge `start`,
/// such as an initial distance.
fn build_precise_mix(ir: &mut Ir, start: ValueId, end: ValueId, t: ValueId) -> ValueId {
    if start == end {
        return start;
    }
    if ir.get_constant(start).is_some_and(|constant| constant.abs() <= MAX_SHORT_MIX_START) {
        return ir.build_mix(start, end, t);
    }
    let one = ir.build_float(1.0);
    let complement = ir.build_sub(one, t);
    let start_term = ir.build_mul(start, complement);
    let end_term = ir.build_mul(end, t);
    ir.build_add(start_term, end_term)
}

/// Builds `t² (3 - 2t)`. It is expanded because browsers reject equal edges, and drivers differ on reversed ones.
fn build_smoothstep(ir: &mut Ir, low_edge: ValueId, high_edge: ValueId, x: ValueId) -> ValueId {
    let offset = ir.build_sub(x, low_edge);
    let edge_distance = ir.build_sub(high_edge, low_edge);
    let ratio = ir.build_math(MathOp::Div, &[offset, edge_distance]);
    let t = ir.build_saturate(ratio);
    let three = ir.build_float(3.0);
    let t_squared = ir.build_mul(t, t);
    let t_doubled = ir.build_add(t, t);
    let linear_factor = ir.build_sub(three, t_doubled);
    ir.build_mul(t_squared, linear_factor)
}

fn build_fma(ir: &mut Ir, left: ValueId, right: ValueId, addend: ValueId) -> ValueId {
    let product = ir.build_mul(left, right);
    ir.build_add(product, addend)
}

fn build_ldexp(ir: &mut Ir, significand: ValueId, exponent: ValueId) -> ValueId {
    let float_exponent = ir.build_convert(exponent, ScalarType::Float);
    let scale = ir.build_math(MathOp::Exp2, &[float_exponent]);
    ir.build_mul(significand, scale)
}

fn build_sinh(ir: &mut Ir, x: ValueId) -> ValueId {
    combine_exponentials(ir, MathOp::Sub, x)
}

fn build_cosh(ir: &mut Ir, x: ValueId) -> ValueId {
    combine_exponentials(ir, MathOp::Add, x)
}

/// Builds `op(exp(x), exp(-x)) / 2`.
fn combine_exponentials(ir: &mut Ir, op: MathOp, x: ValueId) -> ValueId {
    let negated_x = ir.build_math(MathOp::Neg, &[x]);
    let exponentials = [x, negated_x].map(|exponent| ir.build_math(MathOp::Exp, &[exponent]));
    let combined = ir.build_math(op, &exponentials);
    ir.build_math_with_constant(MathOp::Mul, combined, 0.5)
}

fn build_tanh(ir: &mut Ir, x: ValueId) -> ValueId {
    let min = ir.build_float(-MAX_TANH_ARGUMENT);
    let max = ir.build_float(MAX_TANH_ARGUMENT);
    let clamped_x = ir.build_clamp(x, min, max);
    let sinh = build_sinh(ir, clamped_x);
    let cosh = build_cosh(ir, clamped_x);
    ir.build_math(MathOp::Div, &[sinh, cosh])
}

/// Works on the magnitude, because the sum in the logarithm cancels for a negative `x`.
fn build_asinh(ir: &mut Ir, x: ValueId) -> ValueId {
    let magnitude = ir.build_math(MathOp::Abs, &[x]);
    let sign = ir.build_math(MathOp::Sign, &[x]);
    let result_magnitude = build_inverse_hyperbolic(ir, magnitude, 1.0);
    ir.build_mul(result_magnitude, sign)
}

fn build_acosh(ir: &mut Ir, x: ValueId) -> ValueId {
    build_inverse_hyperbolic(ir, x, -1.0)
}

/// Builds `log(x + sqrt(x² + offset))`.
fn build_inverse_hyperbolic(ir: &mut Ir, x: ValueId, offset: f64) -> ValueId {
    let x_squared = ir.build_mul(x, x);
    let radicand = ir.build_math_with_constant(MathOp::Add, x_squared, offset);
    let root = ir.build_math(MathOp::Sqrt, &[radicand]);
    let sum = ir.build_add(x, root);
    ir.build_math(MathOp::Log, &[sum])
}

/// Builds `log((1 + x) / (1 - x)) / 2`.
fn build_atanh(ir: &mut Ir, x: ValueId) -> ValueId {
    let one = ir.build_float(1.0);
    let numerator = ir.build_add(one, x);
    let denominator = ir.build_sub(one, x);
    let ratio = ir.build_math(MathOp::Div, &[numerator, denominator]);
    let logarithm = ir.build_math(MathOp::Log, &[ratio]);
    ir.build_math_with_constant(MathOp::Mul, logarithm, 0.5)
}
