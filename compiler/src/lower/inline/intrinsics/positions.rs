//! The intrinsics that read the position at which a value is evaluated, or evaluate it at another.

use super::arguments::ArgumentReader;
use crate::ir::{OffsetOperands, Operands, ValueId, Variable};
use crate::lower::inline::error::Result;
use crate::lower::inline::inliner::Inliner;

impl Inliner<'_> {
    pub(super) fn build_variables(&mut self, variables: &[Variable]) -> Operands {
        variables.iter().map(|&variable| self.ir.build_variable(variable)).collect()
    }

    pub(super) fn call_evaluate_at(&mut self, arguments: &mut ArgumentReader) -> Result<Operands> {
        let values: [ValueId; 4] = arguments.read_vector()?;
        let uv = arguments.read_vector()?;
        Ok(values.map(|value| self.bind_uv(value, uv)).into())
    }

    pub(super) fn call_evaluate_with_offset(&mut self, arguments: &mut ArgumentReader) -> Result<Operands> {
        let values: [ValueId; 4] = arguments.read_vector()?;
        let offset = arguments.read_vector()?;
        Ok(values.map(|value| self.apply_position_offset(value, offset)).into())
    }

    /// Builds `value` with `offset` added to the wire into the node's offset input, or to uv if there is no such wire.
    fn apply_position_offset(&mut self, mut value: ValueId, offset: [ValueId; 2]) -> ValueId {
        let Some(targets) = self.context.offset_targets else {
            let shifted_uv = std::array::from_fn(|axis| {
                let coordinate = self.ir.build_variable(Variable::UV[axis]);
                self.ir.build_add(coordinate, offset[axis])
            });
            return self.bind_uv(value, shifted_uv);
        };
        for (target, axis_offset) in targets.into_iter().zip(offset) {
            if self.ir.get_constant(axis_offset) != Some(0.0) {
                value = self.ir.build_apply_offset(OffsetOperands { target, body: value, offset: axis_offset });
            }
        }
        value
    }

    fn bind_uv(&mut self, value: ValueId, [u, v]: [ValueId; 2]) -> ValueId {
        let [u_variable, v_variable] = Variable::UV;
        self.ir.bind_variables(value, &[(u_variable, u), (v_variable, v)])
    }
}
