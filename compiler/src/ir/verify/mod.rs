//! Checks that the IR is well formed. The pipeline does so after each transform in debug builds.
//!
//! A violation is a bug in the compiler, and is reported as an internal error that names the transform. The invariants
//! are:
//!
//! - Each operand precedes its user, so the IR is acyclic.
//! - Each operation has the operand count, operand types and result type that its opcode requires.
//! - The cached dependencies and enclosing loops of each value follow from its operands.
//! - A loop's variables are read only inside it, with the index and type that it declares.
//! - No operation remains that an earlier transform had to remove. See [`IrForm`].

mod types;

#[cfg(test)]
pub(super) use self::types::is_defined_for_type;
use super::arena::Ir;
use super::display::format_definition;
use super::error::NodeError;
use super::ids::ValueId;
use super::op::Op;
use super::operands::LoopOperands;
use super::roots::Roots;
use super::value_type::ValueType;

/// How far lowering has progressed. Each form has the guarantees of those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum IrForm {
    /// Nodes are inlined, and meshes exist only as the draws of scenes.
    Lowered,
    /// There is no `Bind`, `ApplyOffset` or `OffsetTarget`.
    Substituted,
    /// There is no hint, the only variables are the pixel's, and texture sizes are per-frame values.
    HintsResolved,
    /// No loop contains a derivative or a sample with an implicit mip level.
    LoopDerivativesResolved,
    /// There is no fetch, so only packed intermediates are read.
    Packed,
}

/// A description of the invariant that a value breaks.
type Violation = String;

/// Verifies the IR that one transform has produced.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Verifier<'a> {
    pub ir: &'a Ir,
    pub form: IrForm,
    /// The name of the transform, for the error message.
    pub transform: &'a str,
}

impl Verifier<'_> {
    /// Verifies `roots` and all values that they reach.
    pub fn verify_roots(self, roots: &Roots) -> Result<(), NodeError> {
        self.verify_values(&roots.collect_live_values(self.ir))?;
        self.verify_results(&roots.output, ValueType::Float)?;
        self.verify_results(&roots.iter_feedback().collect::<Vec<_>>(), ValueType::Texture)
    }

    /// Verifies each of `values`, which are in post-order.
    pub fn verify_values(self, values: &[ValueId]) -> Result<(), NodeError> {
        self.verify_each(values, |id| check_value(self.ir, id, self.form))
    }

    /// Verifies that a shader can return each of `results` as `expected_type`.
    pub fn verify_results(self, results: &[ValueId], expected_type: ValueType) -> Result<(), NodeError> {
        self.verify_each(results, |id| {
            check_condition(!self.ir.is_in_loop(id), "it is a result, but it reads a loop variable outside the loop")?;
            types::check_type(self.ir, id, "result", expected_type)
        })
    }

    /// Verifies that the CPU can compute each of `values` as `expected_type`.
    pub fn verify_per_frame_values(self, values: &[ValueId], expected_type: ValueType) -> Result<(), NodeError> {
        self.verify_results(values, expected_type)?;
        self.verify_each(values, |id| check_condition(self.ir.is_per_frame(id), "it must be a per-frame value"))
    }

    fn verify_each(
        self,
        values: &[ValueId],
        check: impl Fn(ValueId) -> Result<(), Violation>,
    ) -> Result<(), NodeError> {
        for &id in values {
            if let Err(violation) = check(id) {
                let definition = format_definition(self.ir, id);
                let message = format!("invalid IR after the transform `{}`: {violation}: {definition}", self.transform);
                return Err(NodeError::from_internal(self.ir[id].node, message));
            }
        }
        Ok(())
    }
}

fn check_condition(condition: bool, violation: &str) -> Result<(), Violation> {
    if condition { Ok(()) } else { Err(violation.to_owned()) }
}

fn check_value(ir: &Ir, id: ValueId, form: IrForm) -> Result<(), Violation> {
    check_condition(ir[id].operands.iter().all(|&operand| operand < id), "an operand does not precede it")?;
    types::check_operand_types(ir, id)?;
    check_cached_properties(ir, id)?;
    if let Some(operands) = ir.match_loop(id) {
        check_loop_variables(ir, id, &operands)?;
    }
    check_form(ir, id, form)
}

fn check_cached_properties(ir: &Ir, id: ValueId) -> Result<(), Violation> {
    let value = &ir[id];
    let loops = ir.derive_enclosing_loops(value.op, &value.operands);
    check_condition(loops[..] == *ir.get_enclosing_loops(id), "its enclosing loops do not follow from its operands")?;
    let expected_dependencies = match value.op {
        // They come from the loop's operands, which are built after the variable.
        Op::LoopVariable(..) => value.dependencies.to_loop_variable(),
        op => ir.derive_dependencies(op, &value.operands, !loops.is_empty()),
    };
    check_condition(value.dependencies == expected_dependencies, "its dependencies do not follow from its operands")
}

/// Checks each read of a variable of the loop `id`.
fn check_loop_variables(ir: &Ir, id: ValueId, operands: &LoopOperands) -> Result<(), Violation> {
    let is_outside = |value: ValueId| !ir.get_enclosing_loops(value).contains(&operands.loop_id);
    check_condition(
        operands.initial_values.iter().copied().all(is_outside),
        "an initial value reads the loop's variables",
    )?;
    for value in ir.collect_post_order(&ir[id].operands, is_outside) {
        if let Op::LoopVariable(loop_id, index) = ir[value].op
            && loop_id == operands.loop_id
        {
            let Some(&initial_value) = operands.initial_values.get(index as usize) else {
                return Err(format!("it reads variable {index}, which it does not declare"));
            };
            types::check_type(ir, value, "loop variable", ir[initial_value].ty)?;
        }
    }
    Ok(())
}

fn check_form(ir: &Ir, id: ValueId, form: IrForm) -> Result<(), Violation> {
    let op = ir[id].op;
    let removed_in = match op {
        Op::Bind(_) | Op::ApplyOffset(_) | Op::OffsetTarget(_) => Some(IrForm::Substituted),
        Op::Hint(_) => Some(IrForm::HintsResolved),
        Op::Variable(_) if !ir.is_pixel_coordinate(id) => Some(IrForm::HintsResolved),
        Op::Derivative(_) | Op::Sample { has_level: false, .. } if ir.is_in_loop(id) => {
            Some(IrForm::LoopDerivativesResolved)
        }
        Op::Fetch | Op::FetchBilinear => Some(IrForm::Packed),
        _ => None,
    };
    check_condition(removed_in.is_none_or(|removed_in| form < removed_in), "it should have been removed")?;

    if form >= IrForm::HintsResolved
        && let Some(image) = ir.match_image(id)
    {
        check_condition(image.size.iter().all(|&dimension| ir.is_per_frame(dimension)), "its size is not per-frame")?;
    }
    Ok(())
}

#[cfg(test)]
mod tests;
