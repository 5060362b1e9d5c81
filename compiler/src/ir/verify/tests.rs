//! Each broken invariant is reported, and the same IR without the defect is accepted.

use effuse_plan::{Axis, MathOp, ScalarType};

use super::{IrForm, Verifier};
use crate::diagnostic::DiagnosticCode;
use crate::ir::arena::{Ir, SceneDescriptor};
use crate::ir::dependencies::Dependencies;
use crate::ir::ids::{OffsetTargetId, ValueId};
use crate::ir::op::{Op, Precision};
use crate::ir::operands::{Draw, HintOperands, LoopOperands, SampleOperands, SceneOperands};
use crate::ir::position::Variable;
use crate::ir::test_support::{
    build_counter_loop, build_distinct_values, build_frame_intermediate, build_host_image, build_image_sample,
    build_pixel_fetch, create_ir, create_roots,
};
use crate::ir::value_type::ValueType;

#[track_caller]
fn assert_accepted(ir: &Ir, output: ValueId, form: IrForm) {
    Verifier { ir, form, transform: "example" }.verify_roots(&create_roots(output)).unwrap();
}

#[track_caller]
fn assert_rejected(ir: &Ir, output: ValueId, form: IrForm, expected_text: &str) {
    let error = Verifier { ir, form, transform: "example" }.verify_roots(&create_roots(output)).unwrap_err();
    assert!(error.diagnostic.message.contains(expected_text), "{}", error.diagnostic.message);
}

/// Asserts that `output` is valid in the form `before`, and must be gone in the next one, `after`.
#[track_caller]
fn assert_removed_between(ir: &Ir, output: ValueId, before: IrForm, after: IrForm) {
    assert_accepted(ir, output, before);
    assert_rejected(ir, output, after, "it should have been removed");
}

/// Returns an arena with `sin(pixel.x)`, and that value.
fn create_sine() -> (Ir, ValueId) {
    let mut ir = create_ir();
    let x = ir.build_variable(Variable::PIXEL[0]);
    let sine = ir.build_math(MathOp::Sin, &[x]);
    assert_accepted(&ir, sine, IrForm::Packed);
    (ir, sine)
}

#[test]
fn error_is_internal_and_names_the_transform_and_the_value() {
    let (mut ir, sine) = create_sine();
    ir.get_value_mut(sine).ty = ValueType::Int;
    let verifier = Verifier { ir: &ir, form: IrForm::Lowered, transform: "arithmetic" };
    let diagnostic = verifier.verify_roots(&create_roots(sine)).unwrap_err().diagnostic;
    assert_eq!(diagnostic.code, DiagnosticCode::Internal);
    assert_eq!(
        diagnostic.message,
        "internal error: invalid IR after the transform `arithmetic`: result %1 has the type i32, expected f32: \
         %1: i32 = sin %0"
    );
}

#[test]
fn rejects_an_operand_that_does_not_precede_its_user() {
    let (mut ir, sine) = create_sine();
    ir.get_value_mut(sine).operands[0] = sine;
    assert_rejected(&ir, sine, IrForm::Lowered, "an operand does not precede it");
}

#[test]
fn rejects_a_missing_operand_of_any_operation() {
    let mut ir = create_ir();
    let image = build_host_image(&mut ir);
    let sample = build_image_sample(&mut ir, image);
    let [red, ..] = ir.extract_channels(sample);
    let derivative = ir.build_derivative(Axis::X, red);
    let hint = ir.build_hint(HintOperands::Proxy { value: derivative, proxy: red });
    let intermediate = build_frame_intermediate(&mut ir, Precision::Full, &[hint]);
    let [texel, ..] = build_pixel_fetch(&mut ir, intermediate);
    let output = ir.bind_variables(texel, &[(Variable::PIXEL[0], red)]);
    let output = ir.build_mul(output, red);

    for id in ir.collect_live_values(&[output]) {
        assert_accepted(&ir, output, IrForm::Lowered);
        let Some(operand) = ir.get_value_mut(id).operands.pop() else { continue };
        assert_rejected(&ir, output, IrForm::Lowered, "it has the wrong number of operands");
        ir.get_value_mut(id).operands.push(operand);
    }
}

#[test]
fn rejects_operands_of_the_wrong_type() {
    let (mut ir, sine) = create_sine();
    let integer = ir.build_convert(sine, ScalarType::Int);
    let image = build_host_image(&mut ir);

    let mixed_sum = ir.build_add(sine, integer);
    assert_rejected(&ir, mixed_sum, IrForm::Lowered, "has the type i32, expected f32");
    let integer_sine = ir.build_math(MathOp::Sin, &[integer]);
    assert_rejected(&ir, integer_sine, IrForm::Lowered, "it is not defined for the type i32");
    let zero = ir.build_float(0.0);
    let float_condition = ir.build_select(sine, sine, zero);
    assert_rejected(&ir, float_condition, IrForm::Lowered, "has the type f32, expected bool");
    let texture_as_number = ir.build_convert(image, ScalarType::Float);
    assert_rejected(&ir, texture_as_number, IrForm::Lowered, "has the type texture, expected i32");
    let meshes = ir.build_mesh_list(&[]);
    assert_rejected(&ir, meshes, IrForm::Lowered, "a mesh is live outside a scene");
    let [float_coordinates, ..] = ir.build_texture_read(Op::LoadTexel, image, [sine, sine]);
    assert_rejected(&ir, float_coordinates, IrForm::Lowered, "has the type f32, expected i32");
}

#[test]
fn rejects_an_output_that_is_not_a_float() {
    let (mut ir, sine) = create_sine();
    let integer = ir.build_convert(sine, ScalarType::Int);
    assert_rejected(&ir, integer, IrForm::Lowered, "has the type i32, expected f32");
}

#[test]
fn rejects_stale_dependencies() {
    let (mut ir, sine) = create_sine();
    ir.get_value_mut(sine).dependencies = Dependencies::TIME;
    assert_rejected(&ir, sine, IrForm::Lowered, "its dependencies do not follow from its operands");
}

#[test]
fn rejects_stale_enclosing_loops() {
    let mut ir = create_ir();
    let counter = build_counter_loop(&mut ir, |ir, variable| [ir.build_math(MathOp::Exp, &[variable]), variable]);
    let x = ir.build_variable(Variable::PIXEL[0]);
    let sine = ir.build_math(MathOp::Sin, &[x]);
    ir.get_value_mut(sine).operands[0] = counter.variable;
    assert_rejected(&ir, sine, IrForm::Lowered, "its enclosing loops do not follow from its operands");
}

#[test]
fn rejects_a_loop_variable_outside_its_loop() {
    let mut ir = create_ir();
    let counter = build_counter_loop(&mut ir, |ir, variable| [ir.build_math(MathOp::Exp, &[variable]), variable]);
    assert_accepted(&ir, counter.result, IrForm::Packed);
    let escaped = ir.build_add(counter.result, counter.variable);
    assert_rejected(&ir, escaped, IrForm::Lowered, "it reads a loop variable outside the loop");
}

#[test]
fn rejects_malformed_loops() {
    let mut ir = create_ir();
    let counter = build_counter_loop(&mut ir, |ir, variable| [ir.build_math(MathOp::Exp, &[variable]), variable]);
    let loop_id = ir.get_enclosing_loops(counter.variable)[0];
    let zero = ir.build_float(0.0);
    let integer = ir.build_constant(ValueType::Int, 0.0);
    let undeclared = ir.create_loop_variable(loop_id, 1, ValueType::Float, Dependencies::empty());
    let valid = LoopOperands {
        loop_id,
        is_user_defined: false,
        condition: counter.condition,
        initial_values: &[zero],
        next_values: &[counter.next_value],
        results: &[counter.variable],
    };
    let cases = [
        (LoopOperands { condition: counter.variable, ..valid }, "has the type f32, expected bool"),
        (LoopOperands { next_values: &[integer], ..valid }, "next value"),
        (LoopOperands { initial_values: &[integer], next_values: &[integer], ..valid }, "loop variable"),
        (LoopOperands { initial_values: &[counter.variable], ..valid }, "an initial value reads the loop's variables"),
        (LoopOperands { results: &[undeclared], ..valid }, "it reads variable 1, which it does not declare"),
        (LoopOperands { results: &[], ..valid }, "its tuple has no element 0"),
    ];
    for (operands, expected_text) in cases {
        let tuple = ir.build_loop(&operands);
        let result = ir.build_extract(tuple, 0, ValueType::Float);
        assert_rejected(&ir, result, IrForm::Lowered, expected_text);
    }
}

#[test]
fn rejects_a_read_of_a_channel_that_is_not_stored() {
    let (mut ir, sine) = create_sine();
    let intermediate = build_frame_intermediate(&mut ir, Precision::Full, &[sine]);
    let [red, green, ..] = build_pixel_fetch(&mut ir, intermediate);
    assert_accepted(&ir, red, IrForm::Lowered);
    assert_rejected(&ir, green, IrForm::Lowered, "its tuple has no element 1");
}

#[test]
fn rejects_a_read_that_does_not_suit_its_texture() {
    let (mut ir, sine) = create_sine();
    let index = ir.build_convert(sine, ScalarType::Int);
    let image = build_host_image(&mut ir);
    let intermediate = build_frame_intermediate(&mut ir, Precision::Full, &[sine]);
    let reads = [
        build_pixel_fetch(&mut ir, image),
        ir.build_buffer_read(image, index),
        ir.build_texture_read(Op::LoadTexel, intermediate, [index; 2]),
    ];
    for [red, ..] in reads {
        assert_rejected(&ir, red, IrForm::Lowered, "it cannot read this kind of texture");
    }
}

#[test]
fn rejects_position_dependent_values_where_the_host_needs_them() {
    let (mut ir, sine) = create_sine();
    let image = build_host_image(&mut ir);
    let sample = build_image_sample(&mut ir, image);
    let is_magnified = Some(ir.build_math_with_constant(MathOp::Less, sine, 0.0));
    let sample = ir.build_sample(SampleOperands { is_magnified, ..ir.match_sample(sample).unwrap() });
    let [red, ..] = ir.extract_channels(sample);
    assert_rejected(&ir, red, IrForm::Lowered, "its magnification test is not per-frame");

    let intermediate = build_frame_intermediate(&mut ir, Precision::Full, &[sine]);
    let intermediate = ir.rebuild_value(intermediate, &[sine; 3]);
    let [red, ..] = build_pixel_fetch(&mut ir, intermediate);
    assert_rejected(&ir, red, IrForm::HintsResolved, "its size is not per-frame");
}

#[test]
fn rejects_a_scene_with_more_draws_than_meshes() {
    let mut ir = create_ir();
    let scene = ir.scenes.push(SceneDescriptor { sample_count: 1, meshes: Vec::new(), view_projection: Vec::new() });
    let color = build_distinct_values(&mut ir);
    let mut operands = SceneOperands { scene, size: ir.build_frame_size(), background: color, draws: Vec::new() };
    let texture = ir.build_scene(&operands);
    let [red, ..] = build_pixel_fetch(&mut ir, texture);
    assert_accepted(&ir, red, IrForm::Lowered);

    operands.draws.push(Draw { clip_position: color, color });
    let texture = ir.build_scene(&operands);
    let [red, ..] = build_pixel_fetch(&mut ir, texture);
    assert_rejected(&ir, red, IrForm::Lowered, "its draws do not match its descriptor");
}

#[test]
fn rejects_operations_that_an_earlier_transform_removes() {
    use IrForm::*;
    let (mut ir, sine) = create_sine();
    let u = ir.build_variable(Variable::UV[0]);
    assert_removed_between(&ir, u, Substituted, HintsResolved);
    let bound = ir.bind_variables(u, &[(Variable::UV[0], sine)]);
    assert_removed_between(&ir, bound, Lowered, Substituted);
    let offset_target = ir.build_offset_target(OffsetTargetId::from_index(0), sine);
    assert_removed_between(&ir, offset_target, Lowered, Substituted);
    let hint = ir.build_hint(HintOperands::Gradient { value: sine, axis: Axis::X });
    assert_removed_between(&ir, hint, Substituted, HintsResolved);

    let counter = build_counter_loop(&mut ir, |ir, variable| [ir.build_derivative(Axis::X, variable), variable]);
    assert_removed_between(&ir, counter.result, HintsResolved, LoopDerivativesResolved);

    let intermediate = build_frame_intermediate(&mut ir, Precision::Full, &[sine]);
    let [texel, ..] = build_pixel_fetch(&mut ir, intermediate);
    assert_removed_between(&ir, texel, LoopDerivativesResolved, Packed);
}
