//! Replaces arithmetic with cheaper arithmetic that rounds differently, wherever the last bit does not matter.
//!
//! A division by a per-frame value becomes a multiplication, consecutive per-frame terms or factors are combined on the
//! CPU, and a software adapter gets faster sines.

use effuse_plan::MathOp;

use crate::analysis::cost::CostModel;
use crate::analysis::sensitivity::RoundingSensitivity;
use crate::ir::{Ir, Op, Roots, ValueId, ValueSet, ValueType};

/// Rewrites the float arithmetic of all shaders. `params` holds the current value of each slot.
pub(crate) fn simplify_arithmetic(ir: &mut Ir, roots: &mut Roots, params: &[f64], costs: CostModel) {
    let live_values = roots.collect_live_values(ir);
    let sensitivity = RoundingSensitivity::analyze(ir, &live_values, roots, params);
    let shared_values = find_shared_values(ir, &live_values);
    ir.rewrite_values(&live_values, roots.iter_mut(), |ir, id, operands| {
        let Op::Math(op) = ir[id].op else { return None };
        let has_barrier = operands.iter().any(|&operand| ir[operand].op == Op::Math(MathOp::Barrier));
        if has_barrier || ir.is_per_frame(id) || ir[id].ty != ValueType::Float {
            return None;
        }
        let allows_fast_sine = costs.is_software && !sensitivity.is_hashed(id);
        match op {
            MathOp::Sin if allows_fast_sine => Some(ir.build_math(MathOp::FastSin, operands)),
            MathOp::Cos if allows_fast_sine => Some(ir.build_math(MathOp::FastCos, operands)),
            _ if sensitivity.must_be_exact(id) => None,
            _ => {
                let operation = LinearOperation::from_math(ir, op, operands)?;
                // If something else uses the inner operation, it is computed anyway and merging saves nothing.
                let is_only_user =
                    ir[id].operands.iter().all(|&operand| ir.is_per_frame(operand) || !shared_values.contains(operand));
                let merged = operation.merge_with_operand(ir).filter(|_| is_only_user);
                Some(merged.unwrap_or(operation).build_value(ir))
            }
        }
    });
}

/// Returns the values that `values` use more than once.
fn find_shared_values(ir: &Ir, values: &[ValueId]) -> ValueSet {
    let mut used = ValueSet::default();
    let mut shared = ValueSet::default();
    for &operand in values.iter().flat_map(|&id| &ir[id].operands) {
        if !used.insert(operand) {
            shared.insert(operand);
        }
    }
    shared
}

/// The sum or the product of a varying value and a per-frame value.
#[derive(Clone, Copy)]
struct LinearOperation {
    /// `Add` or `Mul`.
    op: MathOp,
    varying: ValueId,
    per_frame: ValueId,
}

impl LinearOperation {
    /// Brings `op` of `operands` into this form, if it has one.
    fn from_math(ir: &mut Ir, op: MathOp, operands: &[ValueId]) -> Option<Self> {
        let &[left, right] = operands else { return None };
        match (op, ir.is_per_frame(left), ir.is_per_frame(right)) {
            (MathOp::Add | MathOp::Mul, false, true) => Some(Self { op, varying: left, per_frame: right }),
            (MathOp::Add | MathOp::Mul, true, false) => Some(Self { op, varying: right, per_frame: left }),
            (MathOp::Sub, false, true) if ir.get_constant(right).is_some() => {
                Some(Self { op: MathOp::Add, varying: left, per_frame: ir.build_neg(right) })
            }
            (MathOp::Div, false, true) => {
                let reciprocal = ir.build_reciprocal(right);
                let product = Self { op: MathOp::Mul, varying: left, per_frame: reciprocal };
                is_representable(ir, reciprocal).then_some(product)
            }
            _ => None,
        }
    }

    /// Turns `(x op a) op b` into `x op (a op b)`, if `varying` is an operation of the same kind.
    fn merge_with_operand(self, ir: &mut Ir) -> Option<Self> {
        let &[left, right] = ir.match_math(self.varying, self.op)? else { return None };
        let inner = Self::from_math(ir, self.op, &[left, right])?;
        let per_frame = ir.build_math(self.op, &[inner.per_frame, self.per_frame]);
        is_representable(ir, per_frame).then_some(Self { per_frame, ..inner })
    }

    fn build_value(self, ir: &mut Ir) -> ValueId {
        ir.build_math(self.op, &[self.varying, self.per_frame])
    }
}

/// Returns false if `id` is a constant that overflows or underflows an f32.
fn is_representable(ir: &Ir, id: ValueId) -> bool {
    ir.get_constant(id).is_none_or(|constant| constant == 0.0 || (constant as f32).is_normal())
}
