//! The state that the inliner shares across calls, and its limits.

use effuse_plan::MathOp;

use super::error::{Result, create_limit_error};
use crate::assets::Asset;
use crate::frontend::NodeProgram;
use crate::ir::{Dependencies, Ir, OffsetTargetId, Operands, ValueId, ValueType};
use crate::limits;

/// The limit on [`Inliner::processed_scalar_count`].
const MAX_PROCESSED_SCALAR_COUNT: usize = 20 * limits::MAX_OPERATION_COUNT;

/// The properties of the node being lowered that intrinsics depend on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct InlineContext<'a> {
    /// Whether the node's inputs of any width hold a color.
    pub is_color: bool,
    /// Whether the node's first input is a scalar that was widened to a gray color.
    pub is_scalar_input: bool,
    /// Whether the graph's color space is linear.
    pub is_linear: bool,
    /// Whether scenes output world positions, for the camera of another engine.
    pub is_material: bool,
    /// The offset targets on the x and y components of the wire into the node's offset input, if there is such a wire.
    pub offset_targets: Option<[OffsetTargetId; 2]>,
    /// The files that the values of `Model` inputs index.
    pub models: &'a [Asset],
}

/// Executes one program symbolically.
pub(super) struct Inliner<'a> {
    pub ir: &'a mut Ir,
    pub program: &'a NodeProgram,
    pub context: InlineContext<'a>,
    /// The condition under which the current function or loop runs. A path's predicate is relative to it.
    pub outer_predicate: ValueId,
    /// The memory offset of each global variable.
    pub global_offsets: Vec<usize>,
    pub call_depth: usize,
    /// The number of loops around the current statement.
    pub loop_depth: usize,
    /// The scalars that have been computed, copied or merged. It bounds the time that any program can take, including
    /// one that creates no new IR values.
    pub processed_scalar_count: usize,
    /// The intermediates and scenes that the program has created.
    pub render_target_count: usize,
}

impl<'a> Inliner<'a> {
    pub fn new(ir: &'a mut Ir, program: &'a NodeProgram, context: InlineContext<'a>) -> Self {
        Self {
            outer_predicate: ir.build_bool(true),
            ir,
            program,
            context,
            global_offsets: Vec::new(),
            call_depth: 0,
            loop_depth: 0,
            processed_scalar_count: 0,
            render_target_count: 0,
        }
    }

    /// Accounts for a value of `scalar_count` scalars. Fails if the value, or the program so far, is too large.
    pub fn record_value(&mut self, scalar_count: usize) -> Result<()> {
        if scalar_count > limits::MAX_VARIABLE_SCALAR_COUNT {
            let message = format!("a value is over the limit of {} numbers", limits::MAX_VARIABLE_SCALAR_COUNT);
            return Err(create_limit_error(message, "keep large tables in an image"));
        }
        self.processed_scalar_count += scalar_count;
        self.check_operation_limit()
    }

    pub fn check_operation_limit(&self) -> Result<()> {
        if self.processed_scalar_count > MAX_PROCESSED_SCALAR_COUNT || self.ir.is_over_limit() {
            let message = format!("the inlined code is over the limit of {} operations", limits::MAX_OPERATION_COUNT);
            return Err(create_limit_error(message, "use a loop in place of repeated calls"));
        }
        Ok(())
    }

    /// Builds `op` of `operands`, with f32 semantics in user-defined code where f64 would change a decision.
    ///
    /// Constants and per-frame values are f64, so that products with the time stay smooth. But a loop that adds 0.1
    /// until it reaches 1 runs 10 iterations in f32, and 11 in f64. So time-invariant operands are rounded to f32
    /// before a discontinuous operation, and before every operation in a loop, where errors accumulate.
    pub fn build_source_math(&mut self, op: MathOp, operands: &[ValueId]) -> ValueId {
        let is_sensitive = self.program.is_user_defined && (self.loop_depth > 0 || op.is_discontinuous());
        if !is_sensitive || !operands.iter().all(|&operand| self.is_invariant_float(operand)) {
            return self.ir.build_math(op, operands);
        }
        let rounded_operands: Operands =
            operands.iter().map(|&operand| self.ir.build_math(MathOp::RoundToF32, &[operand])).collect();
        self.ir.build_math(op, &rounded_operands)
    }

    /// Whether `id` is a float that the CPU computes, and that depends on neither the time nor a loop.
    fn is_invariant_float(&self, id: ValueId) -> bool {
        let varying = Dependencies::GPU_ONLY | Dependencies::LOOP_VARYING | Dependencies::TIME;
        self.ir[id].ty == ValueType::Float && !self.ir[id].dependencies.intersects(varying)
    }
}
