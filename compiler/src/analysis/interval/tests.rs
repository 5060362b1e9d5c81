//! Soundness: for seeded random expressions, every value that is computed in f32 lies within its bounds.

use effuse_plan::{MathOp, ScalarType};
use fastrand::Rng;

use super::{Interval, IntervalAnalysis, Region};
use crate::ir::test_support::{
    Evaluation, Rounding, TypedOp, build_param, create_ir, evaluate_value, format_values, list_typed_ops,
};
use crate::ir::{Ir, Op, ValueId, ValueType, Variable, VertexAttribute};

/// The number of expressions for each operation and region.
const CASE_COUNT: u64 = 150;
/// The number of positions at which each expression is evaluated.
const SAMPLE_COUNT: usize = 24;
/// The values of constants, parameters and unbounded inputs. All but the last also start a coordinate's range.
const NUMBERS: [f32; 14] = [0.0, -0.0, 1.0, -1.0, 0.5, 0.1, -0.3, 0.29, 3.0, -7.5, 100.0, 1e-6, 4e4, -1e12];
const RANGE_WIDTHS: [f32; 5] = [0.0, 0.01, 0.7, 1.0, 33.0];

/// An input that has no bounds, like a texel.
const UNBOUNDED_INPUT: VertexAttribute = VertexAttribute::UV[0];
/// For each axis, the inputs that hold the ends of a tile's range. Unlike a frame's, they are not per-frame values.
const TILE_ENDS: [[VertexAttribute; 2]; 2] = {
    let [first, second, third, fourth, ..] = VertexAttribute::ALL;
    [[first, second], [third, fourth]]
};

struct ExpressionGenerator<'a> {
    ir: &'a mut Ir,
    rng: &'a mut Rng,
    typed_ops: &'a [TypedOp],
}

impl ExpressionGenerator<'_> {
    fn build_operation(&mut self, typed_op: TypedOp, depth: u32) -> ValueId {
        let mut operands = Vec::new();
        for ty in typed_op.list_operand_types() {
            let has_special_rule = self.rng.u32(..4) == 0;
            let operand = match (typed_op.op, &operands[..]) {
                (MathOp::Barrier, [_]) => self.ir.intern_value(Op::Param(0), ValueType::Uint, &[]),
                (MathOp::ShiftLeft | MathOp::ShiftRight, [_]) => {
                    self.ir.build_constant(ValueType::Uint, self.rng.u32(..32).into())
                }
                (MathOp::Mul, &[left]) if has_special_rule => left,
                (MathOp::Sub, &[left]) if has_special_rule && ty == ScalarType::Float => {
                    self.ir.build_math(MathOp::Floor, &[left])
                }
                _ => self.build_value(ty, depth),
            };
            operands.push(operand);
        }
        self.ir.build_math(typed_op.op, &operands)
    }

    fn build_value(&mut self, ty: ScalarType, depth: u32) -> ValueId {
        if depth > 0 && self.rng.u32(..5) > 0 {
            let candidates: Vec<_> = self.typed_ops.iter().filter(|op| op.get_result_type() == ty).collect();
            let typed_op = *choose_item(self.rng, &candidates);
            return self.build_operation(typed_op, depth - 1);
        }
        let leaf = match self.rng.u32(..8) {
            0 | 1 => self.ir.build_float(choose_item(self.rng, &NUMBERS).into()),
            2 => build_param(self.ir, self.rng.u32(..NUMBERS.len() as u32)),
            3 => self.ir.build_attribute(UNBOUNDED_INPUT),
            _ => self.ir.build_variable(choose_item(self.rng, &Variable::PIXEL)),
        };
        self.ir.build_convert(leaf, ty)
    }
}

fn choose_item<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

#[derive(Clone, Copy, Debug)]
struct Inputs {
    /// The low and high end of each pixel coordinate.
    ranges: [[f64; 2]; 2],
    pixel: [f64; 2],
    unbounded_input: f64,
}

impl Inputs {
    fn evaluate_root(&self, ir: &Ir, root: ValueId) -> Evaluation {
        evaluate_value(ir, root, Rounding::Frame, |op| match op {
            Op::Param(index) => NUMBERS[index as usize].into(),
            Op::Variable(variable) => self.pixel[variable.get_pixel_axis().unwrap() as usize],
            Op::Attribute(UNBOUNDED_INPUT) => self.unbounded_input,
            _ => {
                let end_index = TILE_ENDS.as_flattened().iter().position(|&end| op == Op::Attribute(end)).unwrap();
                self.ranges.as_flattened()[end_index]
            }
        })
    }
}

fn create_analysis(ir: &mut Ir, ranges: [[f64; 2]; 2], region: Region) -> IntervalAnalysis {
    let pixel = ir.build_pixel_position();
    let inputs = [0, 1].map(|axis| {
        let [low, high] = match region {
            Region::Frame => ranges[axis].map(|end| ir.build_float(end)),
            Region::Tile => TILE_ENDS[axis].map(|end| ir.build_attribute(end)),
        };
        (pixel[axis], Interval::new(low, high))
    });
    IntervalAnalysis::new(inputs, region)
}

/// Checks one random expression whose outermost operation is `typed_op`. Returns the number of finite samples.
fn check_expression(typed_op: TypedOp, typed_ops: &[TypedOp], seed: u64, region: Region) -> usize {
    let mut ir = create_ir();
    let mut rng = Rng::with_seed(seed);
    let depth = (seed % 4) as u32;
    let root = ExpressionGenerator { ir: &mut ir, rng: &mut rng, typed_ops }.build_operation(typed_op, depth);

    let ranges = std::array::from_fn(|_| {
        let low = choose_item(&mut rng, &NUMBERS[..NUMBERS.len() - 1]);
        [low, low + choose_item(&mut rng, &RANGE_WIDTHS)].map(f64::from)
    });
    let interval = create_analysis(&mut ir, ranges, region).build_interval(&mut ir, root);
    let mut inputs = Inputs { ranges, pixel: [0.0; 2], unbounded_input: 0.0 };
    let [low, high] = interval.to_array().map(|end| inputs.evaluate_root(&ir, end).value);

    let mut finite_count = 0;
    for _ in 0..SAMPLE_COUNT {
        inputs.pixel = ranges.map(|[low, high]| {
            let fractions = [0.0, 1.0, rng.f64()];
            f64::from((low + (high - low) * choose_item(&mut rng, &fractions)) as f32)
        });
        inputs.unbounded_input = choose_item(&mut rng, &NUMBERS).into();
        let Evaluation { value, is_finite: true } = inputs.evaluate_root(&ir, root) else { continue };
        finite_count += 1;
        let margin = if ir[root].ty == ValueType::Bool { 0.0 } else { 1e-5 * value.abs().max(0.1) };
        assert!(
            low - margin <= value && value <= high + margin,
            "{value:?} is outside [{low:?}, {high:?}] for {inputs:?}, seed {seed}, {region:?}:\n{}",
            format_values(&ir, &[root])
        );
    }
    finite_count
}

#[test]
fn bounds_contain_the_values_of_every_operation() {
    let typed_ops = list_typed_ops();
    for (index, &typed_op) in (0..).zip(&typed_ops) {
        for region in [Region::Tile, Region::Frame] {
            let seeds = index * CASE_COUNT..(index + 1) * CASE_COUNT;
            let finite_count: usize = seeds.map(|seed| check_expression(typed_op, &typed_ops, seed, region)).sum();
            assert!(finite_count > 4 * CASE_COUNT as usize, "{typed_op:?} had only {finite_count} finite samples");
        }
    }
}

/// Unbounded intervals would be sound too, but would disable tile masks and cell tables.
#[test]
fn bounds_of_a_distance_are_tight() {
    let mut ir = create_ir();
    let squares = ir.build_pixel_position().map(|coordinate| ir.build_mul(coordinate, coordinate));
    let sum = ir.build_math(MathOp::Add, &squares);
    let distance = ir.build_math(MathOp::Sqrt, &[sum]);
    let interval =
        create_analysis(&mut ir, [[3.0, 5.0], [-12.0, -4.0]], Region::Frame).build_interval(&mut ir, distance);
    assert_eq!(interval.to_array().map(|end| ir.get_constant(end)), [Some(5.0), Some(13.0)]);
}
