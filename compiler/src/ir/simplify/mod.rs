//! Constant folding and identities, which are applied as each value is built.
//!
//! No rule changes a finite result by more than rounding, and none reorders a sum or a product, because a float hash
//! turns a difference in the last bit into another image.
//!
//! The unoptimized build applies them too. `x * 0` drops a dependency, and with it perhaps a NaN or a discontinuity
//! that decides how derivatives are taken, so both builds must agree on it.

mod identities;
mod required;

use effuse_plan::MathOp;

use super::arena::Ir;
use super::dependencies::Dependencies;
use super::ids::ValueId;
use super::op::{Op, Precision};
use super::operands::{ExtractOperands, HintOperands, TexelOperands};
use super::value_type::ValueType;

const ALPHA_CHANNEL: usize = 3;

impl Ir {
    /// Returns a simpler value that equals `op` of `operands`, if a rule applies.
    pub(super) fn simplify_operation(&mut self, op: Op, ty: ValueType, operands: &[ValueId]) -> Option<ValueId> {
        match (op, operands) {
            (Op::Math(math_op), _) => self
                .fold_constants(math_op, ty, operands)
                .or_else(|| self.apply_required_rules(math_op, ty, operands))
                .or_else(|| self.apply_identities(math_op, ty, operands)),
            (Op::Derivative(_), &[value]) => {
                let varying = Dependencies::POSITION | Dependencies::LOOP_VARYING;
                (!self[value].dependencies.intersects(varying)).then(|| self.build_float(0.0))
            }
            (Op::Hint(_), _) => self.simplify_hint(HintOperands::decode(op, operands)?),
            (Op::FetchBilinear, _) => {
                let position = TexelOperands::decode(op, operands)?.position;
                let is_aligned = position.into_iter().all(|coordinate| self.is_pixel_center(coordinate));
                is_aligned.then(|| self.intern_value(Op::Fetch, ty, operands))
            }
            (Op::Extract(_), _) => self.find_constant_channel(ExtractOperands::decode(op, operands)?),
            _ => None,
        }
    }

    fn fold_constants(&mut self, op: MathOp, ty: ValueType, operands: &[ValueId]) -> Option<ValueId> {
        let mut constants = [0.0; 3];
        for (constant, &operand) in constants.iter_mut().zip(operands) {
            *constant = self.get_constant(operand)?;
        }
        let result = op.evaluate(self.get_operand_type(op, operands), constants);
        // A node may convert or scale an input before it asks whether the input was given.
        if result.is_nan() && operands.iter().any(|&operand| self.is_missing_input(operand)) {
            return Some(self.build_missing_input());
        }
        Some(self.build_constant(ty, result))
    }

    /// Resolves a hint on a per-frame value, which the CPU may have to evaluate before other hints are resolved.
    fn simplify_hint(&mut self, hint: HintOperands) -> Option<ValueId> {
        let subject = hint.get_subject();
        if !self.is_per_frame(subject) {
            return None;
        }
        Some(match hint {
            HintOperands::Gradient { .. } | HintOperands::Query { .. } => self.build_float(0.0),
            _ => subject,
        })
    }

    /// Returns the value of a fetched channel if it is the same constant in every pixel of the texture.
    fn find_constant_channel(&self, extract: ExtractOperands) -> Option<ValueId> {
        if !self[extract.tuple].op.is_fetch() {
            return None;
        }
        let texture = self.find_read_texture(extract.tuple)?;
        let content = *self.match_image(texture)?.channels.get(extract.index)?;
        let constant = self.get_constant(content)?;
        let is_stored_exactly = match self[texture].op {
            Op::Intermediate(storage) => storage.precision == Precision::Auto || constant == 0.0 || constant == 1.0,
            // No mesh can make an opaque background transparent.
            Op::Scene(_) => extract.index == ALPHA_CHANNEL && constant == 1.0,
            _ => false,
        };
        is_stored_exactly.then_some(content)
    }
}

#[cfg(test)]
mod tests;
