//! Recognizes float hashes, such as `fract(sin(x) * 43758.5)`, and finds the operations whose rounding they magnify.
//!
//! Protecting a hash costs time in every pixel, so this forward analysis accepts only the known forms of one.
//! [`sensitivity`](super::sensitivity) answers the conservative question, of what may be sensitive to rounding at all.

use effuse_plan::MathOp;
use rustc_hash::FxHashMap;

use crate::ir::{Dependencies, Evaluator, Ir, LoopId, Op, Operands, ValueId, ValueSet, ValueType};

/// The fractional part of a sine with a greater amplitude is a hash.
const MIN_HASH_AMPLITUDE: f64 = 100.0;
/// The same for `floor`, from which a hash may build its own `mod`. It is higher, since pixel grids use `floor` too.
const MIN_FLOORED_HASH_AMPLITUDE: f64 = 2000.0;

/// Returns the hashes among `values`, which are in post-order, and the operations whose rounding they depend on.
///
/// `params` holds the current value of each slot, from which the amplitudes are estimated.
pub(crate) fn find_hash_computations(ir: &Ir, values: &[ValueId], params: &[f64]) -> ValueSet {
    let hashes = find_hashes(ir, values, params);
    collect_rounding_sources(ir, values, hashes)
}

/// Returns the operations among `values` that magnify the last bits of their operand.
fn find_hashes(ir: &Ir, values: &[ValueId], params: &[f64]) -> Vec<ValueId> {
    // For each value that is a multiple of a sine plus other terms: that multiple.
    let mut amplitudes = FxHashMap::<ValueId, f64>::default();
    // The values that depend on a `fract`, or on a loop variable, which may hold the result of one.
    let mut scrambled = ValueSet::default();
    let mut hashes = Vec::new();
    for &id in values.iter().filter(|&&id| !ir.is_per_frame(id)) {
        let operands = &ir[id].operands[..];
        let has_scrambled_operand = operands.iter().any(|&operand| scrambled.contains(operand));
        if has_scrambled_operand || matches!(ir[id].op, Op::Math(MathOp::Fract) | Op::LoopVariable(..)) {
            scrambled.insert(id);
        }
        let Op::Math(op) = ir[id].op else { continue };
        let amplitude = operands.iter().filter_map(|operand| amplitudes.get(operand)).copied().fold(0.0, f64::max);
        let is_hash = match (op, operands) {
            // A hash without a sine takes the fractional part of a product of scrambled values.
            (MathOp::Fract, &[operand]) if has_scrambled_operand && is_varying_product(ir, operand) => true,
            (MathOp::Fract | MathOp::Rem, _) => amplitude > MIN_HASH_AMPLITUDE,
            (MathOp::Floor, _) => amplitude > MIN_FLOORED_HASH_AMPLITUDE,
            (MathOp::Bitcast(_), &[operand]) => ir[operand].ty == ValueType::Float,
            _ => false,
        };
        if is_hash {
            hashes.push(id);
        }
        if let Some(result_amplitude) = propagate_amplitude(ir, op, operands, amplitude, params) {
            amplitudes.insert(id, result_amplitude);
        }
    }
    hashes
}

/// Returns whether `id` is the product of two values that both vary over the frame.
pub(super) fn is_varying_product(ir: &Ir, id: ValueId) -> bool {
    ir.match_math(id, MathOp::Mul).is_some_and(|factors| factors.iter().all(|&factor| !ir.is_per_frame(factor)))
}

/// Returns the amplitude of the sine in `op` of `operands`, given the greatest `amplitude` in those.
fn propagate_amplitude(ir: &Ir, op: MathOp, operands: &[ValueId], amplitude: f64, params: &[f64]) -> Option<f64> {
    match (op, operands) {
        (MathOp::Sin | MathOp::Cos | MathOp::Tan, _) => Some(1.0),
        _ if amplitude == 0.0 => None,
        (MathOp::Add | MathOp::Sub | MathOp::Neg | MathOp::Abs, _) => Some(amplitude),
        (MathOp::Mul, _) => {
            let factor = operands.iter().find_map(|&operand| evaluate_magnitude(ir, operand, params))?;
            Some(amplitude * factor)
        }
        (MathOp::Div, &[_, divisor]) => Some(amplitude / evaluate_magnitude(ir, divisor, params)?),
        _ => None,
    }
}

/// Returns the magnitude of `id` for `params`, if it is constant over the frame and over time.
fn evaluate_magnitude(ir: &Ir, id: ValueId, params: &[f64]) -> Option<f64> {
    if let Some(constant) = ir.get_constant(id) {
        return Some(constant.abs());
    }
    if !ir.is_per_frame(id) || ir[id].dependencies.intersects(Dependencies::TIME) {
        return None;
    }
    let mut evaluator = Evaluator::new(ir, &[id]);
    let has_finished = evaluator.run_program(params, 0.0, [0.0; 2]);
    has_finished.then(|| evaluator.get_value(id).abs())
}

/// Returns `sinks` and each value whose rounding error reaches one of them, through loop variables too.
///
/// The search ends at integers, which have no such error, and at per-frame values, which the CPU computes once for all
/// shaders. `values` must include the loops that it can enter.
pub(crate) fn collect_rounding_sources(ir: &Ir, values: &[ValueId], sinks: Vec<ValueId>) -> ValueSet {
    let mut sources = ValueSet::default();
    if sinks.is_empty() {
        return sources;
    }
    let definitions = collect_variable_definitions(ir, values);
    let mut pending = sinks;
    while let Some(id) = pending.pop() {
        if !sources.insert(id) {
            continue;
        }
        let variable_definitions = match ir[id].op {
            Op::LoopVariable(loop_id, index) => definitions.get(&(loop_id, index)),
            _ => None,
        };
        let inputs = variable_definitions.unwrap_or(&ir[id].operands);
        pending.extend(inputs.iter().copied().filter(|&input| may_have_rounding_error(ir, input)));
    }
    sources
}

/// Returns the initial and next values of the variable at each index of each loop among `values`.
fn collect_variable_definitions(ir: &Ir, values: &[ValueId]) -> FxHashMap<(LoopId, u32), Operands> {
    let mut definitions = FxHashMap::<_, Operands>::default();
    for operands in values.iter().filter_map(|&id| ir.match_loop(id)) {
        for (index, (&initial, &next)) in (0..).zip(operands.initial_values.iter().zip(operands.next_values)) {
            definitions.entry((operands.loop_id, index)).or_default().extend([initial, next]);
        }
    }
    definitions
}

fn may_have_rounding_error(ir: &Ir, id: ValueId) -> bool {
    let holds_floats = ir[id].ty == ValueType::Float || !ir[id].ty.is_scalar();
    let is_rounded_to_integer = matches!(ir[id].op, Op::Math(op) if op.is_rounding());
    holds_floats && !is_rounded_to_integer && !ir.is_per_frame(id)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Builds `fract(sin(floor(x) * 0.3) * amplitude) * y`, and returns the operations that belong to a hash.
    fn find_hash_operations(amplitude: f64) -> Vec<Op> {
        let ir = &mut Ir::with_capacity(0);
        let [x, y] = ir.build_pixel_position();
        let cell = ir.build_math(MathOp::Floor, &[x]);
        let angle = ir.build_math_with_constant(MathOp::Mul, cell, 0.3);
        let sine = ir.build_math(MathOp::Sin, &[angle]);
        let amplitude_slot = ir.intern_value(Op::Param(0), ValueType::Float, &[]);
        let scaled = ir.build_mul(sine, amplitude_slot);
        let fraction = ir.build_math(MathOp::Fract, &[scaled]);
        let result = ir.build_mul(fraction, y);
        let values = ir.collect_live_values(&[result]);
        let hashed = find_hash_computations(ir, &values, &[amplitude]);
        values.into_iter().filter(|&id| hashed.contains(id)).map(|id| ir[id].op).collect()
    }

    #[test]
    fn hash_extends_back_to_the_nearest_integer() {
        let expected = [MathOp::Mul, MathOp::Sin, MathOp::Mul, MathOp::Fract].map(Op::Math);
        assert_eq!(find_hash_operations(43758.5), expected);
    }

    #[test]
    fn sine_of_small_amplitude_is_no_hash() {
        assert_eq!(find_hash_operations(3.0), []);
    }
}
