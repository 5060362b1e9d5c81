//! The operands of loops, and of the operation that takes one result from a loop or a texture read.

use crate::ir::arena::{Ir, Operands};
use crate::ir::ids::{LoopId, ValueId};
use crate::ir::op::Op;
use crate::ir::value_type::ValueType;

/// `Op::Loop`, which computes `variables = initial_values; while condition { variables = next_values }; results`.
///
/// `condition`, `next_values` and `results` read the variables through `Op::LoopVariable`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LoopOperands<'a> {
    pub loop_id: LoopId,
    /// Whether it comes from a user's code, whose iteration count needs a limit.
    pub is_user_defined: bool,
    pub condition: ValueId,
    pub initial_values: &'a [ValueId],
    pub next_values: &'a [ValueId],
    pub results: &'a [ValueId],
}

impl<'a> LoopOperands<'a> {
    pub fn decode(op: Op, operands: &'a [ValueId]) -> Option<Self> {
        let Op::Loop { id: loop_id, variable_count, is_user_defined } = op else { return None };
        let (&condition, operands) = operands.split_first()?;
        let (initial_values, operands) = operands.split_at_checked(variable_count as usize)?;
        let (next_values, results) = operands.split_at_checked(variable_count as usize)?;
        Some(Self { loop_id, is_user_defined, condition, initial_values, next_values, results })
    }
}

/// `Op::Extract`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ExtractOperands {
    /// A loop or a texture read.
    pub tuple: ValueId,
    /// The index of the result or the channel.
    pub index: usize,
}

impl ExtractOperands {
    pub fn decode(op: Op, operands: &[ValueId]) -> Option<Self> {
        match (op, operands) {
            (Op::Extract(index), &[tuple]) => Some(Self { tuple, index: index as usize }),
            _ => None,
        }
    }
}

impl Ir {
    pub fn match_loop(&self, id: ValueId) -> Option<LoopOperands<'_>> {
        LoopOperands::decode(self[id].op, &self[id].operands)
    }

    /// Builds the tuple of the loop's results.
    pub fn build_loop(&mut self, view: &LoopOperands) -> ValueId {
        let mut operands = Operands::from_slice(&[view.condition]);
        for values in [view.initial_values, view.next_values, view.results] {
            operands.extend_from_slice(values);
        }
        let variable_count = view.initial_values.len() as u32;
        let op = Op::Loop { id: view.loop_id, variable_count, is_user_defined: view.is_user_defined };
        self.intern_value(op, ValueType::Tuple, &operands)
    }

    pub fn match_extract(&self, id: ValueId) -> Option<ExtractOperands> {
        ExtractOperands::decode(self[id].op, &self[id].operands)
    }

    pub fn build_extract(&mut self, tuple: ValueId, index: usize, ty: ValueType) -> ValueId {
        self.intern_value(Op::Extract(index as u32), ty, &[tuple])
    }
}
