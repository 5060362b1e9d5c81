//! Propagates [`SplitValue`]s through the graph, and rewrites the operations that can drop or cancel their offsets.

use effuse_plan::{FrameInput, MathOp, ScalarType, WrapMode};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::split_value::SplitValue;
use crate::analysis::hashes::find_hash_computations;
use crate::analysis::integers::find_integer_values;
use crate::ir::{Ir, Op, SampleOperands, ValueId, ValueMap, ValueSet, ValueType};
use crate::limits;

/// Each offset takes a few uniforms, whose number is limited.
const MAX_OFFSET_COUNT: usize = limits::MAX_UNIFORM_COUNT / 16;

/// Returns the per-frame values among `values`, which are in post-order, that may grow without bound as the time does.
pub(super) fn find_growing_values(ir: &Ir, values: &[ValueId]) -> ValueSet {
    let mut growing = ValueSet::default();
    for &id in values.iter().filter(|&&id| ir.is_per_frame(id)) {
        let is_growing = match ir[id].op {
            Op::Frame(input) => matches!(input, FrameInput::Time | FrameInput::FrameIndex),
            Op::Math(MathOp::Sin | MathOp::Cos | MathOp::Fract) => false,
            _ => ir[id].ty != ValueType::Bool && ir[id].operands.iter().any(|&operand| growing.contains(operand)),
        };
        if is_growing {
            growing.insert(id);
        }
    }
    growing
}

/// An operand of the value that is being reduced.
#[derive(Clone, Copy)]
struct Operand {
    original: ValueId,
    rewritten: ValueId,
    split: Option<SplitValue>,
}

impl Operand {
    /// Returns its split, or itself with an offset of 0.
    fn to_split(self, ir: &mut Ir) -> SplitValue {
        self.split.unwrap_or_else(|| SplitValue::without_offset(ir, self.rewritten))
    }
}

/// The state of range reduction. Its sets and maps are keyed by the original values.
pub(super) struct Reducer {
    growing: ValueSet,
    /// The values that feed a float hash, and must keep the rounding that was written.
    hashed: ValueSet,
    /// The integer-valued floats. Both parts of their splits are integers too.
    integers: ValueSet,
    splits: ValueMap<SplitValue>,
    /// For each rounding operation: its operand minus its result.
    fractions: ValueMap<ValueId>,
    /// The distinct offsets so far.
    offsets: FxHashSet<ValueId>,
}

impl Reducer {
    pub fn new(ir: &Ir, live_values: &[ValueId], growing: ValueSet, params: &[f64]) -> Self {
        Self {
            growing,
            hashed: find_hash_computations(ir, live_values, params),
            integers: find_integer_values(ir, live_values),
            splits: ValueMap::default(),
            fractions: ValueMap::default(),
            offsets: FxHashSet::default(),
        }
    }

    /// Records the split of `id` if it has one, and returns a more exact form of `id` if there is one.
    pub fn reduce_value(&mut self, ir: &mut Ir, id: ValueId, rewritten_operands: &[ValueId]) -> Option<ValueId> {
        if self.growing.contains(id) && ir[id].ty == ValueType::Float {
            self.splits.insert(id, SplitValue::from_per_frame_value(ir, id));
        }
        if ir.is_per_frame(id) || !ir[id].operands.iter().any(|&operand| self.splits.contains_key(operand)) {
            return None;
        }
        let mut operands = SmallVec::<[Operand; 4]>::new();
        for (&original, &rewritten) in ir[id].operands.iter().zip(rewritten_operands) {
            let split = self.splits.get(original).copied();
            self.offsets.extend(split.map(|split| split.offset));
            operands.push(Operand { original, rewritten, split });
        }
        if self.offsets.len() > MAX_OFFSET_COUNT {
            return None;
        }
        match (ir[id].op, &operands[..]) {
            (Op::Math(op), &[operand]) => self.reduce_unary(ir, id, op, operand),
            (Op::Math(op), &[left, right]) => self.reduce_binary(ir, id, op, left, right),
            (Op::Math(MathOp::Select), &[condition, if_true, if_false]) => {
                self.split_select(ir, id, condition.rewritten, [if_true, if_false]);
                None
            }
            (Op::Derivative(axis), &[operand]) => Some(ir.build_derivative(axis, operand.split?.residual)),
            (op, _) => self.reduce_sample(ir, ir.match_sample(id)?, SampleOperands::decode(op, rewritten_operands)?),
        }
    }

    /// Drops the even part of each coordinate's offset from an image read that repeats or mirrors.
    fn reduce_sample(&self, ir: &mut Ir, original: SampleOperands, mut sample: SampleOperands) -> Option<ValueId> {
        if sample.sampler.wrap == WrapMode::Clamp {
            return None;
        }
        for (coordinate, original_coordinate) in sample.uv.iter_mut().zip(original.uv) {
            if let Some(split) = self.splits.get(original_coordinate) {
                *coordinate = split.align_to_even_offset(ir).residual;
            }
        }
        Some(ir.build_sample(sample))
    }

    fn reduce_unary(&mut self, ir: &mut Ir, id: ValueId, op: MathOp, operand: Operand) -> Option<ValueId> {
        let split = operand.split?;
        match op {
            MathOp::Neg => {
                self.splits.insert(id, SplitValue::combine_terms(ir, op, &[split]));
                None
            }
            _ if op.is_rounding() => {
                let aligned = split.align_to_even_offset(ir);
                let rounded = aligned.round_to_integer(ir, op);
                self.fractions.insert(id, ir.build_sub(aligned.residual, rounded.residual));
                self.splits.insert(id, rounded);
                Some(rounded.build_value(ir))
            }
            MathOp::Convert(ScalarType::Int) if self.integers.contains(operand.original) => {
                Some(split.convert_to_int(ir))
            }
            MathOp::Convert(ScalarType::Int) => {
                let truncated = split.align_to_even_offset(ir).round_to_integer(ir, MathOp::Trunc);
                Some(truncated.convert_to_int(ir))
            }
            _ if self.hashed.contains(id) => None,
            MathOp::Fract => {
                let phase = split.align_to_even_offset(ir).residual;
                Some(ir.build_math(op, &[phase]))
            }
            MathOp::Sin | MathOp::Cos | MathOp::Tan => {
                let period = ir.build_float(std::f64::consts::TAU);
                let phase = split.remove_periods(ir, period);
                Some(ir.build_math(op, &[phase]))
            }
            _ => None,
        }
    }

    fn reduce_binary(
        &mut self,
        ir: &mut Ir,
        id: ValueId,
        op: MathOp,
        left: Operand,
        right: Operand,
    ) -> Option<ValueId> {
        match op {
            MathOp::Add | MathOp::Sub => return self.reduce_sum(ir, id, op, left, right),
            MathOp::Mul if ir.is_per_frame(left.rewritten) => self.split_product(ir, id, op, right, left.rewritten),
            MathOp::Mul | MathOp::Div => self.split_product(ir, id, op, left, right.rewritten),
            MathOp::Rem if ir.is_per_frame(right.rewritten) && !self.hashed.contains(id) => {
                return Some(left.split?.build_remainder(ir, right.rewritten));
            }
            _ => {}
        }
        None
    }

    /// Reduces the addition or subtraction `id`.
    fn reduce_sum(&mut self, ir: &mut Ir, id: ValueId, op: MathOp, left: Operand, right: Operand) -> Option<ValueId> {
        let terms = [left, right].map(|operand| operand.to_split(ir));
        // In `x - floor(x)`, the offsets cancel exactly.
        if op == MathOp::Sub
            && ir[right.original].operands[..] == [left.original]
            && let Some(&fraction) = self.fractions.get(right.original)
        {
            return Some(fraction);
        }
        let sum = SplitValue::combine_terms(ir, op, &terms);
        self.splits.insert(id, sum);
        let may_offsets_cancel = left.split.is_some() && right.split.is_some();
        let may_change_rounding = self.integers.contains(id) || !self.hashed.contains(id);
        (may_offsets_cancel && may_change_rounding).then(|| sum.build_value(ir))
    }

    /// Records the split of `id`, which is `operand` multiplied or divided by `factor`, if that is per-frame.
    fn split_product(&mut self, ir: &mut Ir, id: ValueId, op: MathOp, operand: Operand, factor: ValueId) {
        let Some(mut split) = operand.split else { return };
        if !ir.is_per_frame(factor) {
            return;
        }
        if self.integers.contains(operand.original) && !self.integers.contains(id) {
            split = split.align_integer_for_scaling(ir, op, factor);
        }
        self.splits.insert(id, split.scale_by_factor(ir, op, factor));
    }

    /// Records the split of the select `id`, unless its condition varies and one of its `branches` has no offset.
    fn split_select(&mut self, ir: &mut Ir, id: ValueId, condition: ValueId, branches: [Operand; 2]) {
        let splits = branches.map(|branch| branch.to_split(ir));
        if ir.is_per_frame(condition) || branches.iter().all(|branch| branch.split.is_some()) {
            self.splits.insert(id, SplitValue::select_branch(ir, condition, splits));
        }
    }
}
