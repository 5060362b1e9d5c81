//! Inlines function calls, starting with the call to a program's entry function.

use std::ops::Range;

use effuse_plan::MathOp;
use naga::valid::FunctionInfo;
use naga::{AddressSpace, Function, Handle, LocalVariable};
use smallvec::SmallVec;

use super::error::{Result, create_infinite_loop_error, create_limit_error, create_unsupported_error};
use super::inliner::{InlineContext, Inliner};
use super::memory::SymbolicValue;
use super::paths::PathState;
use crate::diagnostic::Diagnostic;
use crate::frontend::NodeProgram;
use crate::frontend::layout::count_type_scalars;
use crate::ir::{Ir, Operands, ValueId};
use crate::limits;

/// Builds the IR of `program` for `arguments`, which has the scalars of each argument of its entry function. Returns
/// the scalars of the result.
pub(crate) fn inline_program(
    ir: &mut Ir,
    program: &NodeProgram,
    arguments: &[Operands],
    context: InlineContext,
) -> std::result::Result<Operands, Diagnostic> {
    Inliner::new(ir, program, context).inline_entry_function(arguments).map_err(|diagnostic| *diagnostic)
}

pub(super) type CallArguments = SmallVec<[SymbolicValue; 4]>;

/// The state of one call that is being inlined.
///
/// A call appends to the memory of its path a flag that says whether it has returned, then its return value, and then
/// its local variables.
pub(super) struct CallFrame<'a> {
    pub function: &'a Function,
    pub info: &'a FunctionInfo,
    pub arguments: CallArguments,
    /// The value of each expression that has been emitted, by the index of its handle.
    pub expression_values: Vec<Option<SymbolicValue>>,
    /// The memory offset of the flag that says whether the function has returned.
    pub return_flag_offset: usize,
    /// The memory range of the return value.
    pub return_value_range: Range<usize>,
    /// The memory offset of each local variable, by the index of its handle.
    pub local_offsets: Vec<usize>,
    /// The paths that have executed a `return`, `break` or `continue`, and have not been merged at its target yet.
    pub return_paths: Vec<PathState>,
    pub break_paths: Vec<PathState>,
    pub continue_paths: Vec<PathState>,
}

/// The start of a region of structured control flow, such as a branch or a loop.
#[derive(Clone, Copy)]
pub(super) struct RegionEntry {
    predicate: ValueId,
    pending_jump_count: usize,
}

impl CallFrame<'_> {
    /// Returns the number of pending `return`, `break` and `continue` paths.
    fn count_pending_jumps(&self) -> usize {
        self.return_paths.len() + self.break_paths.len() + self.continue_paths.len()
    }

    /// Records that `path` enters a region.
    pub fn enter_region(&self, path: &PathState) -> RegionEntry {
        RegionEntry { predicate: path.predicate, pending_jump_count: self.count_pending_jumps() }
    }

    /// Whether any path has jumped out of the region that started at `entry`.
    pub fn has_jumps_since(&self, entry: RegionEntry) -> bool {
        self.count_pending_jumps() != entry.pending_jump_count
    }

    /// Returns `end`, the path that reaches the end of a region. If no path has jumped out of the region, the end is
    /// reached whenever the start is, so `end` gets the simpler predicate of `entry`.
    pub fn leave_region(&self, entry: RegionEntry, end: Option<PathState>) -> Option<PathState> {
        let mut end = end?;
        if !self.has_jumps_since(entry) {
            end.predicate = entry.predicate;
        }
        Some(end)
    }
}

impl<'a> Inliner<'a> {
    fn inline_entry_function(&mut self, arguments: &[Operands]) -> Result<Operands> {
        let mut path = PathState { predicate: self.ir.build_bool(true), memory: self.allocate_globals()? };
        let arguments = arguments.iter().cloned().map(SymbolicValue::Data).collect();
        let entry = self.program.entry;
        self.inline_call(entry.function, arguments, entry.result_variable, &mut path)
    }

    /// Returns the initial memory, which holds the global variables.
    fn allocate_globals(&mut self) -> Result<Vec<ValueId>> {
        let mut memory = Vec::new();
        for (_, global) in self.program.module.global_variables.iter() {
            if global.space != AddressSpace::Private {
                return Err(create_unsupported_error(
                    "a node file cannot declare bindings",
                    "take an Image or a number as an argument of `main`",
                ));
            }
            self.global_offsets.push(memory.len());
            memory.extend(match global.init {
                Some(initializer) => self.evaluate_global_expression(initializer)?,
                None => self.build_zero_value(global.ty)?,
            });
        }
        Ok(memory)
    }

    /// Inlines a call to `function` on `path`, whose memory receives the call's side effects. Returns the final value
    /// of `result_variable`, or else the return value.
    pub(super) fn inline_call(
        &mut self,
        function: Handle<Function>,
        arguments: CallArguments,
        result_variable: Option<Handle<LocalVariable>>,
        path: &mut PathState,
    ) -> Result<Operands> {
        if self.call_depth >= limits::MAX_CODE_DEPTH {
            let message = format!("calls nest past the limit of {}", limits::MAX_CODE_DEPTH);
            return Err(create_limit_error(message, "merge some functions"));
        }
        let mut memory = std::mem::take(&mut path.memory);
        let mut frame = self.create_call_frame(function, arguments, &mut memory)?;
        let result_range = match result_variable {
            Some(variable) => self.get_local_range(&frame, variable),
            None => frame.return_value_range.clone(),
        };

        let caller_predicate = self.outer_predicate;
        let start = PathState { predicate: self.ir.build_bool(true), memory };
        self.outer_predicate = self.ir.build_math(MathOp::And, &[caller_predicate, path.predicate]);
        self.call_depth += 1;
        let body = &frame.function.body;
        let end = self.execute_block(&mut frame, body, start)?;
        self.call_depth -= 1;
        self.outer_predicate = caller_predicate;

        frame.return_paths.extend(end);
        let exit = self.merge_paths(frame.return_paths).ok_or_else(create_infinite_loop_error)?;
        let result = Operands::from_slice(&exit.memory[result_range]);
        path.memory = exit.memory;
        path.memory.truncate(frame.return_flag_offset);
        Ok(result)
    }

    /// Creates the frame of a call to the function `handle`, and appends its variables to `memory`.
    fn create_call_frame(
        &mut self,
        handle: Handle<Function>,
        arguments: CallArguments,
        memory: &mut Vec<ValueId>,
    ) -> Result<CallFrame<'a>> {
        let function = &self.program.module.functions[handle];
        let return_flag_offset = memory.len();
        memory.push(self.ir.build_bool(false));
        let return_value_offset = memory.len();
        if let Some(result) = &function.result {
            memory.extend(self.build_zero_value(result.ty)?);
        }
        let mut frame = CallFrame {
            function,
            info: &self.program.info[handle],
            arguments,
            expression_values: vec![None; function.expressions.len()],
            return_flag_offset,
            return_value_range: return_value_offset..memory.len(),
            local_offsets: Vec::new(),
            return_paths: Vec::new(),
            break_paths: Vec::new(),
            continue_paths: Vec::new(),
        };
        for (_, local) in function.local_variables.iter() {
            frame.local_offsets.push(memory.len());
            let initial_value = match local.init {
                Some(initializer) => self.get_data(&frame, initializer, memory)?,
                None => self.build_zero_value(local.ty)?,
            };
            memory.extend(initial_value);
        }
        Ok(frame)
    }

    /// Returns the memory range of the local `variable`.
    fn get_local_range(&self, frame: &CallFrame, variable: Handle<LocalVariable>) -> Range<usize> {
        let offset = frame.local_offsets[variable.index()];
        offset..offset + count_type_scalars(&self.program.module, frame.function.local_variables[variable].ty)
    }
}
