//! The mip level of a sample, from the derivatives of its coordinates.
//!
//! Samplers only approximate the level, each in its own way, so Effuse computes it: in the IR where it knows the
//! derivatives, and otherwise in a WGSL function.

use effuse_plan::{ImageId, MathOp};

use super::derivative::Gradient;
use crate::ir::{Ir, ValueId};

/// One operation on the result of the preceding one.
#[derive(Clone, Copy)]
enum Step {
    Max(f64),
    Log2,
    Scale(f64),
}

/// Returns the steps from a squared footprint, clamped to at least `minimum`, to its mip level.
const fn create_formula(minimum: f64) -> [Step; 3] {
    [Step::Max(minimum), Step::Log2, Step::Scale(0.5)]
}

/// The level that a sampler would choose, which is never below 0.
const CLAMPED_FORMULA: [Step; 3] = create_formula(1.0);
/// Its clamp only keeps the logarithm finite for a constant coordinate.
const UNCLAMPED_FORMULA: [Step; 3] = create_formula(1e-12);

/// Builds the squared length of the longer step between neighboring pixels, in texels of `image`.
pub(crate) fn build_squared_footprint(ir: &mut Ir, image: ImageId, uv_gradients: [Gradient; 2]) -> ValueId {
    let image_size = ir.build_image_size(image);
    let squared_steps = [0, 1].map(|screen_axis| {
        let squares = [0, 1].map(|image_axis| {
            let texel_count = ir.build_mul(uv_gradients[image_axis][screen_axis], image_size[image_axis]);
            ir.build_mul(texel_count, texel_count)
        });
        ir.build_math(MathOp::Add, &squares)
    });
    ir.build_math(MathOp::Max, &squared_steps)
}

pub(crate) fn build_mip_level(ir: &mut Ir, squared_footprint: ValueId) -> ValueId {
    build_formula(ir, CLAMPED_FORMULA, squared_footprint)
}

/// Returns `level` without its clamp at 0, if [`build_mip_level`] built it.
pub(crate) fn build_unclamped_mip_level(ir: &mut Ir, level: ValueId) -> Option<ValueId> {
    let squared_footprint = CLAMPED_FORMULA.iter().try_rfold(level, |result, &step| match_step(ir, step, result))?;
    Some(build_formula(ir, UNCLAMPED_FORMULA, squared_footprint))
}

/// Returns the WGSL expression of the mip level, given that of the squared footprint.
pub(crate) fn format_mip_level(squared_footprint: &str) -> String {
    CLAMPED_FORMULA.iter().fold(squared_footprint.to_owned(), |input, step| match step {
        Step::Max(minimum) => format!("max({input}, {minimum:?})"),
        Step::Log2 => format!("log2({input})"),
        Step::Scale(factor) => format!("{factor:?} * {input}"),
    })
}

fn build_formula(ir: &mut Ir, formula: [Step; 3], squared_footprint: ValueId) -> ValueId {
    formula.into_iter().fold(squared_footprint, |input, step| match step {
        Step::Max(minimum) => ir.build_math_with_constant(MathOp::Max, input, minimum),
        Step::Log2 => ir.build_math(MathOp::Log2, &[input]),
        Step::Scale(factor) => ir.build_math_with_constant(MathOp::Mul, input, factor),
    })
}

/// Returns the input from which `step` computes `result`.
fn match_step(ir: &Ir, step: Step, result: ValueId) -> Option<ValueId> {
    let (op, expected_constant) = match step {
        Step::Max(minimum) => (MathOp::Max, minimum),
        Step::Log2 => return ir.match_unary(result, MathOp::Log2),
        Step::Scale(factor) => (MathOp::Mul, factor),
    };
    // Interning puts the constant operand of a commutative operation last.
    let &[input, constant] = ir.match_math(result, op)? else { return None };
    (ir.get_constant(constant) == Some(expected_constant)).then_some(input)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::test_support::{Rounding, create_ir, evaluate_at_pixel, evaluate_value};

    #[test]
    fn footprint_is_the_longer_step_in_texels() {
        let mut ir = create_ir();
        let uv_gradients = [[0.03, 0.01], [0.04, 0.0]].map(|gradient| gradient.map(|step| ir.build_float(step)));
        let squared_footprint = build_squared_footprint(&mut ir, ImageId::from_index(0), uv_gradients);
        let get_image_dimension = |_| 100.0;
        assert_eq!(evaluate_value(&ir, squared_footprint, Rounding::F64, get_image_dimension).value, 25.0);
    }

    #[test]
    fn only_the_unclamped_level_can_be_negative() {
        let mut ir = create_ir();
        let [squared_footprint, _] = ir.build_pixel_position();
        let level = build_mip_level(&mut ir, squared_footprint);
        let unclamped_level = build_unclamped_mip_level(&mut ir, level).unwrap();
        let evaluate_levels = |input| [level, unclamped_level].map(|id| evaluate_at_pixel(&ir, id, [input, 0.0]));
        assert_eq!(evaluate_levels(64.0), [3.0, 3.0]);
        assert_eq!(evaluate_levels(0.25), [0.0, -1.0]);
        assert_eq!(build_unclamped_mip_level(&mut ir, unclamped_level), None);
    }

    #[test]
    fn formats_as_wgsl() {
        assert_eq!(format_mip_level("squared"), "0.5 * log2(max(squared, 1.0))");
    }
}
