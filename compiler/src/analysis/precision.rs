//! Finds the intermediates that half floats can store: those with small values, whose rounding nothing magnifies.
//!
//! A forward pass bounds the magnitude of each value. A backward pass bounds its gain, which is the factor by which an
//! error in it can grow on the way to the output.

use effuse_plan::MathOp;

use crate::ir::{Draw, Ir, Op, Precision, Roots, ValueId, ValueMap, ValueSet, ValueType};

/// Up to this magnitude, the rounding error of a half float is within a quarter of an 8-bit level.
const MAX_MAGNITUDE: f64 = 2.0;
const MAX_GAIN: f64 = 2.0;

/// Returns the intermediates of automatic precision among the `live` values of `roots` that half floats can store.
pub(crate) fn find_half_safe_intermediates(ir: &Ir, live: &[ValueId], roots: &Roots) -> ValueSet {
    let mut magnitudes = ValueMap::default();
    for &id in live {
        magnitudes.insert(id, bound_magnitude(ir, id, &magnitudes));
    }
    let gains = bound_gains(ir, live, roots, &magnitudes);
    let is_half_safe = |&id: &ValueId| {
        let is_automatic = matches!(ir[id].op, Op::Intermediate(storage) if storage.precision == Precision::Auto);
        is_automatic && magnitudes[id] <= MAX_MAGNITUDE && gains[id] <= MAX_GAIN
    };
    live.iter().copied().filter(is_half_safe).collect()
}

/// Returns an upper bound of the absolute value of `id`, given `magnitudes` for its operands.
fn bound_magnitude(ir: &Ir, id: ValueId, magnitudes: &ValueMap<f64>) -> f64 {
    if let Some(constant) = ir.get_constant(id) {
        return constant.abs();
    }
    if let Op::Math(op) = ir[id].op {
        return bound_math_magnitude(ir, op, &ir[id].operands, magnitudes);
    }
    if let Some(image) = ir.match_image(id) {
        let draws = ir.match_scene(id).map(|scene| scene.draws).unwrap_or_default();
        let content = image.channels.into_iter().chain(draws.iter().flat_map(Draw::iter_values));
        return find_max_magnitude(content, magnitudes);
    }
    match ir.match_extract(id).map(|extract| extract.tuple).or(ir.find_read_texture(id)) {
        Some(source) => magnitudes[source],
        // Even an image has no bound, since the host may replace it with an HDR one.
        None => f64::INFINITY,
    }
}

fn bound_math_magnitude(ir: &Ir, op: MathOp, operands: &[ValueId], magnitudes: &ValueMap<f64>) -> f64 {
    use MathOp::*;
    match (op, operands) {
        (Sin | Cos | FastSin | FastCos | Fract | Sign, _) => 1.0,
        (NanToZero | Abs | Neg, &[operand]) => magnitudes[operand],
        (Add | Sub, &[left, right]) => magnitudes[left] + magnitudes[right],
        (Mul, &[left, right]) => multiply_bounds(magnitudes[left], magnitudes[right]),
        (Min, &[left, right]) if is_clamped_at_zero(ir, left) => magnitudes[left].min(magnitudes[right]),
        (Min | Max, &[left, right]) | (Select, &[_, left, right]) => find_max_magnitude([left, right], magnitudes),
        _ => f64::INFINITY,
    }
}

fn find_max_magnitude(values: impl IntoIterator<Item = ValueId>, magnitudes: &ValueMap<f64>) -> f64 {
    values.into_iter().map(|id| magnitudes[id]).fold(0.0, f64::max)
}

/// Multiplies two upper bounds. The product of 0 and infinity counts as unbounded.
fn multiply_bounds(left: f64, right: f64) -> f64 {
    let product = left * right;
    if product.is_nan() { f64::INFINITY } else { product }
}

/// Returns whether `id` is `max(x, 0)`.
fn is_clamped_at_zero(ir: &Ir, id: ValueId) -> bool {
    matches!(ir.match_math(id, MathOp::Max), Some(&[_, limit]) if ir.get_constant(limit) == Some(0.0))
}

/// Returns an upper bound of the gain of each of the `live` values.
fn bound_gains(ir: &Ir, live: &[ValueId], roots: &Roots, magnitudes: &ValueMap<f64>) -> ValueMap<f64> {
    let mut gains = ValueMap::default();
    for channel in roots.output {
        gains.insert(channel, 1.0);
    }
    // Errors in feedback accumulate from frame to frame.
    for intermediate in roots.iter_feedback() {
        gains.insert(intermediate, f64::INFINITY);
    }
    for &id in live.iter().rev() {
        for (operand_index, &operand) in ir[id].operands.iter().enumerate() {
            let gain = multiply_bounds(gains[id], bound_partial_derivative(ir, id, operand_index, magnitudes));
            match gains.get_mut(operand) {
                // The errors of several uses add up, but each channel of a read has an error of its own.
                Some(total) if matches!(ir[id].op, Op::Extract(_)) => *total = f64::max(*total, gain),
                Some(total) => *total += gain,
                None => gains.insert(operand, gain),
            }
        }
    }
    gains
}

/// Returns an upper bound of the factor by which `id` changes when its operand at `operand_index` does.
fn bound_partial_derivative(ir: &Ir, id: ValueId, operand_index: usize, magnitudes: &ValueMap<f64>) -> f64 {
    use MathOp::*;
    let operands = &ir[id].operands[..];
    match (ir[id].op, operands, operand_index) {
        (Op::Math(Mul), &[_, factor], 0) | (Op::Math(Mul), &[factor, _], 1) => magnitudes[factor],
        (Op::Math(Div), &[_, divisor], 0) => {
            ir.get_constant(divisor).map_or(f64::INFINITY, |constant| constant.abs().recip())
        }
        (Op::Math(Add | Sub | Neg | Abs | Min | Max | NanToZero), ..) | (Op::Math(Select), _, 1 | 2) => 1.0,
        (Op::Intermediate(_) | Op::Extract(_), ..) => 1.0,
        (Op::Fetch | Op::FetchBilinear, ..) if ir[operands[operand_index]].ty == ValueType::Texture => 1.0,
        _ => f64::INFINITY,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::test_support::{
        build_distinct_values, build_frame_intermediate, build_host_image, build_image_sample, build_param,
        build_pixel_fetch, create_ir, create_roots,
    };
    use crate::ir::{FeedbackId, FeedbackRoot};

    /// Builds an intermediate with values from 0 to 1.
    fn build_saturated_intermediate(ir: &mut Ir) -> ValueId {
        let channels = build_distinct_values::<4>(ir).map(|value| ir.build_saturate(value));
        build_frame_intermediate(ir, Precision::Auto, &channels)
    }

    fn is_half_safe(ir: &Ir, intermediate: ValueId, roots: &Roots) -> bool {
        find_half_safe_intermediates(ir, &roots.collect_live_values(ir), roots).contains(intermediate)
    }

    /// Returns whether a saturated intermediate is safe if `build_output` computes the output from one of its texels.
    fn is_safe_for_output(build_output: impl FnOnce(&mut Ir, ValueId) -> ValueId) -> bool {
        let mut ir = create_ir();
        let intermediate = build_saturated_intermediate(&mut ir);
        let [texel, ..] = build_pixel_fetch(&mut ir, intermediate);
        let roots = create_roots(build_output(&mut ir, texel));
        is_half_safe(&ir, intermediate, &roots)
    }

    #[test]
    fn accepts_only_a_gain_that_is_known_to_be_small() {
        assert!(is_safe_for_output(|ir, texel| ir.build_math_with_constant(MathOp::Mul, texel, 2.0)));
        assert!(!is_safe_for_output(|ir, texel| ir.build_math_with_constant(MathOp::Mul, texel, 3.0)));
        assert!(!is_safe_for_output(|ir, texel| ir.build_math_with_constant(MathOp::Div, texel, 0.3)));
        assert!(!is_safe_for_output(|ir, texel| ir.build_math(MathOp::Floor, &[texel])));
        assert!(!is_safe_for_output(|ir, texel| {
            let factor = build_param(ir, 0);
            ir.build_mul(texel, factor)
        }));
    }

    #[test]
    fn rejects_texels_that_are_used_as_a_position() {
        assert!(!is_safe_for_output(|ir, texel| {
            let other = build_saturated_intermediate(ir);
            ir.build_texture_read(Op::Fetch, other, [texel; 2])[0]
        }));
    }

    #[test]
    fn adds_the_errors_of_reads_but_not_those_of_channels() {
        let mut ir = create_ir();
        let intermediate = build_saturated_intermediate(&mut ir);
        let output = build_pixel_fetch(&mut ir, intermediate);
        assert!(is_half_safe(&ir, intermediate, &Roots { output, feedback: Vec::new() }));

        let mut sum = ir.build_float(0.0);
        for expected in [true, true, false] {
            let position = build_distinct_values(&mut ir);
            let [texel, ..] = ir.build_texture_read(Op::Fetch, intermediate, position);
            sum = ir.build_add(sum, texel);
            assert_eq!(is_half_safe(&ir, intermediate, &create_roots(sum)), expected);
        }
    }

    #[test]
    fn rejects_the_content_of_an_image_unless_it_is_clamped() {
        let mut ir = create_ir();
        let image = build_host_image(&mut ir);
        let sample = build_image_sample(&mut ir, image);
        let unbounded = ir.extract_channels(sample);
        let clamped = unbounded.map(|channel| ir.build_saturate(channel));
        for (channels, expected) in [(unbounded, false), (clamped, true)] {
            let intermediate = build_frame_intermediate(&mut ir, Precision::Auto, &channels);
            let roots = Roots { output: build_pixel_fetch(&mut ir, intermediate), feedback: Vec::new() };
            assert_eq!(is_half_safe(&ir, intermediate, &roots), expected);
        }
    }

    #[test]
    fn rejects_an_intermediate_that_feedback_reads() {
        let mut ir = create_ir();
        let intermediate = build_saturated_intermediate(&mut ir);
        let output = build_pixel_fetch(&mut ir, intermediate);
        let state = build_frame_intermediate(&mut ir, Precision::Full, &output);
        let feedback = vec![FeedbackRoot { id: FeedbackId::from_index(0), intermediate: state }];
        assert!(!is_half_safe(&ir, intermediate, &Roots { output, feedback }));
    }
}
