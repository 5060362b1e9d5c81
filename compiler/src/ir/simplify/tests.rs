//! Properties of the simplifier on seeded random programs, and the rules that later stages rely on.

use effuse_plan::{MathOp, ScalarType};
use fastrand::Rng;

use crate::ir::arena::Ir;
use crate::ir::ids::ValueId;
use crate::ir::op::{Op, Precision, Storage};
use crate::ir::operands::ImageOperands;
use crate::ir::test_support::{
    TypedOp, build_distinct_values, build_frame_intermediate, build_pixel_fetch, create_ir, evaluate_at_pixel,
    format_values, list_typed_ops,
};
use crate::ir::value_type::ValueType;

const PROGRAM_COUNT: u64 = 600;
const OPERATION_COUNT: usize = 60;
/// The constants that rules match, and some that none does.
const CONSTANTS: [f64; 10] = [0.0, 1.0, -1.0, 0.5, 2.0, 3.0, 4.0, 33.0, -7.5, 0.1];
/// The operations that rules match. The generator favors them.
const REWRITTEN_OPS: [MathOp; 13] = {
    use MathOp::*;
    [Add, Sub, Mul, Div, Neg, Abs, Floor, Pow, Select, Less, Not, And, Or]
};

/// A simplified value, with the result of evaluating its expression as it was written.
#[derive(Clone, Copy)]
struct Term {
    id: ValueId,
    /// `None` where the simplifier makes no promise: after an infinity or a NaN, or where the sign of a zero matters.
    expected: Option<f64>,
}

/// A random sequence of operations, each on earlier results.
struct RandomProgram {
    ir: Ir,
    rng: Rng,
    pixel: [f64; 2],
    terms: Vec<Term>,
    /// The number of operations that were replaced although an operand was not a constant.
    rewrite_count: usize,
}

impl RandomProgram {
    fn from_seed(seed: u64, typed_ops: &[TypedOp]) -> Self {
        let mut rng = Rng::with_seed(seed);
        let pixel = std::array::from_fn(|_| f64::from(rng.i32(-4..4)) + 0.5);
        let mut ir = create_ir();
        let coordinates = ir.build_pixel_position().into_iter().zip(pixel);
        let terms = coordinates.map(|(id, value)| Term { id, expected: Some(value) }).collect();
        let mut program = Self { ir, rng, pixel, terms, rewrite_count: 0 };
        while program.terms.len() < OPERATION_COUNT {
            let typed_op = typed_ops[program.rng.usize(..typed_ops.len())];
            if REWRITTEN_OPS.contains(&typed_op.op) || program.rng.u32(..4) == 0 {
                program.add_operation(typed_op);
            }
        }
        program
    }

    fn add_operation(&mut self, typed_op: TypedOp) {
        let TypedOp { op, operand_type } = typed_op;
        let operands: Vec<Term> = typed_op.list_operand_types().into_iter().map(|ty| self.choose_operand(ty)).collect();
        let operand_ids: Vec<ValueId> = operands.iter().map(|operand| operand.id).collect();
        let id = self.ir.build_math(op, &operand_ids);

        let is_folded = operand_ids.iter().all(|&operand| self.ir.get_constant(operand).is_some());
        if !is_folded && (self.ir[id].op != Op::Math(op) || operand_ids.contains(&id)) {
            self.rewrite_count += 1;
        }
        let operand_values: Option<Vec<f64>> = operands.iter().map(|operand| operand.expected).collect();
        let expected = operand_values.and_then(|values| evaluate_operation(op, operand_type, &values));
        self.terms.push(Term { id, expected });
    }

    /// Returns a constant or, more often, one of the latest terms of type `ty`.
    fn choose_operand(&mut self, ty: ScalarType) -> Term {
        let is_candidate = |term: &&Term| self.ir[term.id].ty == ty.into() && !self.ir.is_per_frame(term.id);
        let candidates: Vec<Term> = self.terms.iter().rev().filter(is_candidate).take(3).copied().collect();
        if let Some(term) = self.rng.choice(candidates)
            && self.rng.u32(..4) > 0
        {
            return term;
        }
        let constant = CONSTANTS[self.rng.usize(..CONSTANTS.len())];
        let value = MathOp::Convert(ty).evaluate(ScalarType::Float, [constant, 0.0, 0.0]);
        Term { id: self.ir.build_constant(ty.into(), value), expected: Some(value) }
    }
}

fn evaluate_operation(op: MathOp, operand_type: ScalarType, operands: &[f64]) -> Option<f64> {
    // Folding this rounds a float to f32, and the identity that removes it does not.
    if op == MathOp::Bitcast(operand_type) {
        return None;
    }
    if matches!(op, MathOp::Atan2 | MathOp::Bitcast(_)) && operands.contains(&0.0) {
        return None;
    }
    let result = op.evaluate(operand_type, std::array::from_fn(|index| operands.get(index).copied().unwrap_or(0.0)));
    result.is_finite().then_some(result)
}

fn generate_programs() -> impl Iterator<Item = RandomProgram> {
    let typed_ops = list_typed_ops();
    (0..PROGRAM_COUNT).map(move |seed| RandomProgram::from_seed(seed, &typed_ops))
}

#[test]
fn simplified_values_agree_with_the_written_expressions() {
    let mut compared_count = 0;
    let mut rewrite_count = 0;
    for program in generate_programs() {
        rewrite_count += program.rewrite_count;
        for term in &program.terms {
            let Some(expected) = term.expected else { continue };
            let actual = evaluate_at_pixel(&program.ir, term.id, program.pixel);
            assert!(
                (actual - expected).abs() <= 1e-9 * expected.abs(),
                "expected {expected}, got {actual} at {:?} for\n{}",
                program.pixel,
                format_values(&program.ir, &[term.id])
            );
            compared_count += 1;
        }
    }
    assert!(compared_count > 20_000, "only {compared_count} values were compared");
    assert!(rewrite_count > 3000, "only {rewrite_count} rules were applied");
}

#[test]
fn simplification_is_idempotent() {
    for RandomProgram { mut ir, terms, .. } in generate_programs() {
        let roots: Vec<ValueId> = terms.iter().map(|term| term.id).collect();
        for id in ir.collect_live_values(&roots) {
            let operands = ir[id].operands.clone();
            let rebuilt = ir.intern_value(ir[id].op, ir[id].ty, &operands);
            assert_eq!(rebuilt, id, "a second simplification changes\n{}", format_values(&ir, &[id, rebuilt]));
        }
    }
}

#[test]
fn commutative_operations_are_interned_once_but_not_reassociated() {
    let mut ir = create_ir();
    let [first, second, third] = build_distinct_values(&mut ir);
    let first_pair = ir.build_add(first, second);
    assert_eq!(ir.build_add(second, first), first_pair);

    let second_pair = ir.build_add(second, third);
    assert_ne!(ir.build_add(first_pair, third), ir.build_add(first, second_pair));
}

#[test]
fn uv_times_the_size_is_exactly_the_pixel_coordinate() {
    let mut ir = create_ir();
    let [x, _] = ir.build_pixel_position();
    let [width, height] = ir.build_frame_size();
    let scale = ir.build_reciprocal(width);
    let u = ir.build_mul(x, scale);
    assert_eq!(ir.build_mul(u, width), x);
    assert_ne!(ir.build_mul(u, height), x);
}

#[test]
fn missing_input_survives_folding_and_differs_from_nan() {
    let mut ir = create_ir();
    let missing = ir.build_missing_input();
    assert_eq!(ir.build_convert(missing, ScalarType::Float), missing);
    assert_eq!(ir.build_math_with_constant(MathOp::Mul, missing, 2.0), missing);
    assert_eq!(ir.build_math_with_constant(MathOp::Max, missing, 2.0), ir.build_constant(ValueType::Float, 2.0));

    let nan = ir.build_float(f64::NAN);
    assert!(!ir.is_missing_input(nan));
}

#[test]
fn constant_channel_is_read_only_if_storage_would_round_it() {
    let mut ir = create_ir();
    let [varying] = build_distinct_values(&mut ir);
    let [third, one] = [1.0 / 3.0, 1.0].map(|constant| ir.build_float(constant));
    for (precision, is_rounded) in [(Precision::Auto, false), (Precision::Byte, true)] {
        let intermediate = build_frame_intermediate(&mut ir, precision, &[varying, third, third, one]);
        let [red, green, _, alpha] = build_pixel_fetch(&mut ir, intermediate);
        assert_eq!(ir[red].op, Op::Extract(0));
        assert_eq!(green != third, is_rounded);
        assert_eq!(alpha, one);
    }
}

#[test]
fn only_a_spilled_texel_may_be_nan() {
    let mut ir = create_ir();
    let image = ImageOperands { size: ir.build_frame_size(), channels: build_distinct_values::<4>(&mut ir).into() };
    for storage in [Storage::new(Precision::Full), Storage::SPILL] {
        let intermediate = ir.build_image(Op::Intermediate(storage), &image);
        let [texel, ..] = build_pixel_fetch(&mut ir, intermediate);
        assert_eq!(ir.build_math(MathOp::NanToZero, &[texel]) != texel, storage.is_spill);
    }
}
