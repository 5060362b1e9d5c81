//! The chain rule agrees with finite differences, and stays finite at singular points.

use effuse_plan::{MathOp, ScalarType};

use super::Gradient;
use crate::ir::test_support::{create_ir, evaluate_at_pixel, list_typed_ops};
use crate::ir::{Ir, Op, ValueId, ValueMap};

/// Applies the chain rule to every operation from the pixel coordinates up to `root`.
fn build_gradient(ir: &mut Ir, root: ValueId) -> Gradient {
    let mut gradients = ValueMap::<Gradient>::default();
    for id in ir.collect_pass_values(&[root]) {
        let gradient = ir.get_leaf_gradient(id).unwrap_or_else(|| {
            let Op::Math(op) = ir[id].op else { panic!("unexpected operation {:?}", ir[id].op) };
            let operands = ir[id].operands.clone();
            let operand_gradients: Vec<Gradient> = operands.iter().map(|&operand| gradients[operand]).collect();
            ir.apply_chain_rule(op, id, &operands, &operand_gradients)
        });
        gradients.insert(id, gradient);
    }
    gradients[root]
}

fn evaluate_gradient(ir: &Ir, gradient: Gradient, pixel: [f64; 2]) -> [f64; 2] {
    gradient.map(|derivative| evaluate_at_pixel(ir, derivative, pixel))
}

#[track_caller]
fn assert_matches_central_differences(ir: &Ir, value: ValueId, gradient: Gradient, pixel: [f64; 2]) {
    const STEP: f64 = 1e-6;
    for (axis, actual) in evaluate_gradient(ir, gradient, pixel).into_iter().enumerate() {
        let [before, after] = [-STEP, STEP].map(|offset| {
            let mut position = pixel;
            position[axis] += offset;
            evaluate_at_pixel(ir, value, position)
        });
        let expected = (after - before) / (2.0 * STEP);
        assert!((actual - expected).abs() < 1e-6, "{:?} at {pixel:?}: expected {expected}, got {actual}", ir[value].op);
    }
}

/// Builds `x * weights[0] + y * weights[1]`.
fn build_linear_function(ir: &mut Ir, weights: [f64; 2]) -> ValueId {
    let pixel = ir.build_pixel_position();
    let terms = [0, 1].map(|axis| ir.build_math_with_constant(MathOp::Mul, pixel[axis], weights[axis]));
    ir.build_math(MathOp::Add, &terms)
}

#[test]
fn gradient_of_every_float_operation_matches_finite_differences() {
    for typed_op in list_typed_ops() {
        let is_float_operation = [typed_op.operand_type, typed_op.get_result_type()] == [ScalarType::Float; 2];
        // These are introduced after differentiation, or apply only to values that are the same in all pixels.
        let has_no_rule =
            matches!(typed_op.op, MathOp::FastSin | MathOp::FastCos | MathOp::Barrier | MathOp::RoundToF32);
        if !is_float_operation || has_no_rule {
            continue;
        }
        let mut ir = create_ir();
        let first = build_linear_function(&mut ir, [0.3, 0.1]);
        let second = build_linear_function(&mut ir, [0.05, 0.4]);
        let is_less = ir.build_math(MathOp::Less, &[first, second]);
        let value = match typed_op.op.get_operand_count() {
            1 => ir.build_math(typed_op.op, &[first]),
            2 => ir.build_math(typed_op.op, &[first, second]),
            _ => ir.build_math(typed_op.op, &[is_less, first, second]),
        };
        let gradient = build_gradient(&mut ir, value);
        // Both operands are between 0 and 1 at the first two pixels, in either order, and negative at the third.
        for pixel in [[2.1, 0.3], [0.2, 1.7], [-1.3, -0.4]] {
            if evaluate_at_pixel(&ir, value, pixel).is_finite() {
                assert_matches_central_differences(&ir, value, gradient, pixel);
            }
        }
    }
}

#[test]
fn gradient_is_finite_where_the_derivative_is_singular() {
    let mut ir = create_ir();
    let [x, y] = ir.build_pixel_position();
    let values = [ir.build_math(MathOp::Sqrt, &[x]), ir.build_math(MathOp::Atan2, &[y, x])];
    for value in values {
        let gradient = build_gradient(&mut ir, value);
        assert_eq!(evaluate_gradient(&ir, gradient, [0.0; 2]), [0.0; 2]);
    }
}

#[test]
fn min_plus_max_keeps_its_gradient_at_a_tie() {
    let mut ir = create_ir();
    let [x, _] = ir.build_pixel_position();
    let parts = [MathOp::Min, MathOp::Max].map(|op| ir.build_math_with_constant(op, x, 0.0));
    let sum = ir.build_math(MathOp::Add, &parts);
    let gradient = build_gradient(&mut ir, sum);
    assert_eq!(evaluate_gradient(&ir, gradient, [0.0; 2]), [1.0, 0.0]);
}

#[test]
fn gradient_of_a_length_is_a_unit_vector_even_at_the_origin() {
    let mut ir = create_ir();
    let squares = ir.build_pixel_position().map(|coordinate| ir.build_mul(coordinate, coordinate));
    let sum = ir.build_math(MathOp::Add, &squares);
    let length = ir.build_math(MathOp::Sqrt, &[sum]);
    assert_eq!(ir.find_length_components(sum), None);

    let components = ir.find_length_components(length).unwrap();
    let components: Vec<_> = components.into_iter().map(|id| (id, build_gradient(&mut ir, id))).collect();
    let gradient = ir.build_length_gradient(length, &components);
    assert_matches_central_differences(&ir, length, gradient, [3.0, -4.0]);
    let [along_x, along_y] = evaluate_gradient(&ir, gradient, [0.0; 2]);
    assert!((along_x.hypot(along_y) - 1.0).abs() < 1e-12);
}
