//! The operations that evaluate a value at another position. Substitution removes them.

use smallvec::SmallVec;

use crate::ir::arena::{Ir, Operands};
use crate::ir::dependencies::Dependencies;
use crate::ir::ids::{OffsetTargetId, ValueId};
use crate::ir::op::Op;
use crate::ir::position::{Variable, VariableSet};
use crate::ir::value_type::ValueType;

/// `Op::Bind`: `body`, with each of `variables` replaced by the corresponding one of `values`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BindOperands<'a> {
    pub body: ValueId,
    pub variables: VariableSet,
    pub values: &'a [ValueId],
}

impl<'a> BindOperands<'a> {
    pub fn decode(op: Op, operands: &'a [ValueId]) -> Option<Self> {
        let Op::Bind(variables) = op else { return None };
        let (&body, values) = operands.split_first()?;
        (values.len() == variables.len()).then_some(Self { body, variables, values })
    }
}

/// `Op::ApplyOffset`: `body`, with `offset` added to each `Op::OffsetTarget(target)` in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct OffsetOperands {
    pub target: OffsetTargetId,
    pub body: ValueId,
    pub offset: ValueId,
}

impl OffsetOperands {
    pub fn decode(op: Op, operands: &[ValueId]) -> Option<Self> {
        match (op, operands) {
            (Op::ApplyOffset(target), &[body, offset]) => Some(Self { target, body, offset }),
            _ => None,
        }
    }
}

impl Ir {
    /// Builds `body` with its variables replaced as `bindings` says. Those that it does not depend on are left out.
    pub fn bind_variables(&mut self, body: ValueId, bindings: &[(Variable, ValueId)]) -> ValueId {
        let dependencies = self[body].dependencies;
        let is_used = |variable| dependencies.intersects(Dependencies::from_variable(variable));
        let mut used_bindings: SmallVec<[(Variable, ValueId); 4]> =
            bindings.iter().copied().filter(|&(variable, _)| is_used(variable)).collect();
        if used_bindings.is_empty() {
            return body;
        }
        used_bindings.sort();
        let variables = used_bindings.iter().map(|&(variable, _)| variable).collect();
        let mut operands = Operands::from_slice(&[body]);
        operands.extend(used_bindings.iter().map(|&(_, value)| value));
        self.intern_value(Op::Bind(variables), self[body].ty, &operands)
    }

    pub fn build_apply_offset(&mut self, OffsetOperands { target, body, offset }: OffsetOperands) -> ValueId {
        self.intern_value(Op::ApplyOffset(target), ValueType::Float, &[body, offset])
    }

    pub fn build_offset_target(&mut self, target: OffsetTargetId, value: ValueId) -> ValueId {
        self.intern_value(Op::OffsetTarget(target), ValueType::Float, &[value])
    }
}
