//! Executes loops, by unrolling them or by building an `Op::Loop`.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use effuse_plan::MathOp;
use naga::{Block, Expression, Handle};

use super::calls::CallFrame;
use super::error::{Result, create_infinite_loop_error, create_not_constant_error};
use super::inliner::Inliner;
use super::paths::PathState;
use crate::ir::{Dependencies, LoopId, LoopOperands, Operands, ValueId};

/// A loop is unrolled only while it stays within all three limits.
const MAX_UNROLLED_ITERATION_COUNT: usize = 64;
const MAX_UNROLLED_VALUE_COUNT: usize = 4000;
const MAX_UNROLLED_SCALAR_COUNT: usize = 200_000;

/// The fields of [`naga::Statement::Loop`].
#[derive(Clone, Copy)]
pub(super) struct LoopStatement<'a> {
    pub body: &'a Block,
    pub continuing: &'a Block,
    pub break_if: Option<Handle<Expression>>,
}

/// The memory offset of each scalar that a loop changes, and the dependencies of its loop variable.
type LoopVariables = BTreeMap<usize, Dependencies>;

/// One iteration of a loop, executed with an `Op::LoopVariable` in place of each scalar that the loop changes.
struct SymbolicIteration {
    loop_id: LoopId,
    variables: LoopVariables,
    /// The path that starts the next iteration.
    back_edge: PathState,
    /// The paths that leave the loop with `return` or `break`.
    exit_paths: Vec<PathState>,
}

impl<'a> Inliner<'a> {
    pub(super) fn execute_loop(
        &mut self,
        frame: &mut CallFrame<'a>,
        statement: LoopStatement<'a>,
        path: PathState,
    ) -> Result<Option<PathState>> {
        self.loop_depth += 1;
        let end = match self.try_unroll_loop(frame, statement, path.clone())? {
            ControlFlow::Break(end) => end,
            ControlFlow::Continue(()) => self.build_loop(frame, statement, path)?,
        };
        self.loop_depth -= 1;
        Ok(end)
    }

    /// Unrolls the loop, and returns `Break` with the path that leaves it. Returns `Continue`, with `frame` restored,
    /// if the loop is too long or its iteration count is not constant.
    fn try_unroll_loop(
        &mut self,
        frame: &mut CallFrame<'a>,
        statement: LoopStatement<'a>,
        mut path: PathState,
    ) -> Result<ControlFlow<Option<PathState>>> {
        let entry = frame.enter_region(&path);
        let outer_break_count = frame.break_paths.len();
        let outer_return_count = frame.return_paths.len();
        let max_value_count = self.ir.len() + MAX_UNROLLED_VALUE_COUNT;
        let max_scalar_count = self.processed_scalar_count + MAX_UNROLLED_SCALAR_COUNT;
        let initial_render_target_count = self.render_target_count;
        // One more than the limit, because the last iteration only evaluates the exit test.
        for _ in 0..=MAX_UNROLLED_ITERATION_COUNT {
            let Some(back_edge) = self.execute_iteration(frame, statement, path)? else {
                let end = self.merge_paths(frame.break_paths.split_off(outer_break_count));
                return Ok(ControlFlow::Break(frame.leave_region(entry, end)));
            };
            let has_dynamic_exit = frame.has_jumps_since(entry);
            let is_too_long = self.ir.len() > max_value_count || self.processed_scalar_count > max_scalar_count;
            // Each render target becomes a pass, so a loop that creates them must be unrolled however long it is.
            let creates_render_targets = self.render_target_count > initial_render_target_count;
            if has_dynamic_exit || (is_too_long && !creates_render_targets) {
                break;
            }
            path = back_edge;
        }
        frame.break_paths.truncate(outer_break_count);
        frame.return_paths.truncate(outer_return_count);
        Ok(ControlFlow::Continue(()))
    }

    /// Executes one iteration, and returns the path that starts the next.
    fn execute_iteration(
        &mut self,
        frame: &mut CallFrame<'a>,
        statement: LoopStatement<'a>,
        path: PathState,
    ) -> Result<Option<PathState>> {
        self.processed_scalar_count += 1;
        self.check_operation_limit()?;
        let entry = frame.enter_region(&path);
        let outer_continue_count = frame.continue_paths.len();
        let body_end = self.execute_block(frame, statement.body, path)?;
        frame.continue_paths.extend(body_end);
        let body_end = self.merge_paths(frame.continue_paths.split_off(outer_continue_count));
        let Some(body_end) = frame.leave_region(entry, body_end) else { return Ok(None) };

        let Some(end) = self.execute_block(frame, statement.continuing, body_end)? else { return Ok(None) };
        let Some(break_if) = statement.break_if else { return Ok(Some(end)) };
        let should_break = self.get_scalar(frame, break_if, &end.memory)?;
        let should_continue = self.ir.build_math(MathOp::Not, &[should_break]);
        frame.break_paths.extend(self.restrict_path(&end, should_break));
        Ok(self.restrict_path(&end, should_continue))
    }

    /// Builds an `Op::Loop`, and returns the path that continues after it.
    fn build_loop(
        &mut self,
        frame: &mut CallFrame<'a>,
        statement: LoopStatement<'a>,
        mut path: PathState,
    ) -> Result<Option<PathState>> {
        // Both sides of a branch are computed, but a loop on the side that is not taken might never end. So the
        // condition of the loop includes the condition under which it is entered.
        let enclosing_predicate = self.outer_predicate;
        let is_entered = self.ir.build_math(MathOp::And, &[enclosing_predicate, path.predicate]);
        self.outer_predicate = is_entered;
        let iteration = self.find_loop_fixed_point(frame, statement, &path.memory)?;
        self.outer_predicate = enclosing_predicate;
        self.store_loop_results(iteration, is_entered, &mut path)?;

        // A `return` in the loop has left the loop, and set the return flag. That path returns here.
        let has_returned = path.memory[frame.return_flag_offset];
        frame.return_paths.extend(self.restrict_path(&path, has_returned));
        path.memory[frame.return_flag_offset] = self.ir.build_bool(false);
        let has_not_returned = self.ir.build_math(MathOp::Not, &[has_returned]);
        Ok(self.restrict_path(&path, has_not_returned))
    }

    /// Executes an iteration repeatedly, until the set of loop variables and their dependencies stop growing.
    fn find_loop_fixed_point(
        &mut self,
        frame: &mut CallFrame<'a>,
        statement: LoopStatement<'a>,
        initial_memory: &[ValueId],
    ) -> Result<SymbolicIteration> {
        let outer_break_count = frame.break_paths.len();
        let outer_return_count = frame.return_paths.len();
        let mut variables = LoopVariables::new();
        loop {
            // The dependencies of an IR value never change, so each attempt needs a new loop ID.
            let loop_id = self.ir.create_loop_id();
            let start = self.build_iteration_start(loop_id, &variables, initial_memory);
            let never = self.ir.build_bool(false);
            let back_edge = self.execute_iteration(frame, statement, start.clone())?;
            let back_edge = back_edge.unwrap_or_else(|| PathState { predicate: never, memory: start.memory.clone() });
            let mut exit_paths = frame.return_paths.split_off(outer_return_count);
            exit_paths.extend(frame.break_paths.drain(outer_break_count..));

            let previous_variables = variables.clone();
            for offset in start.list_changed_offsets(&back_edge) {
                let initial_dependencies = self.ir[initial_memory[offset]].dependencies;
                let next_dependencies = self.ir[back_edge.memory[offset]].dependencies;
                *variables.entry(offset).or_default() |= (initial_dependencies | next_dependencies).to_loop_variable();
            }
            if variables == previous_variables {
                return Ok(SymbolicIteration { loop_id, variables, back_edge, exit_paths });
            }
        }
    }

    /// Returns the path that starts any iteration: `initial_memory`, with a loop variable for each of `variables`.
    fn build_iteration_start(
        &mut self,
        loop_id: LoopId,
        variables: &LoopVariables,
        initial_memory: &[ValueId],
    ) -> PathState {
        let mut start = PathState { predicate: self.ir.build_bool(true), memory: initial_memory.to_vec() };
        for (index, (&offset, &dependencies)) in (0..).zip(variables) {
            let ty = self.ir[initial_memory[offset]].ty;
            start.memory[offset] = self.ir.create_loop_variable(loop_id, index, ty, dependencies);
        }
        start
    }

    /// Builds the `Op::Loop` of `iteration`, and stores its results in `path`, which entered the loop.
    fn store_loop_results(
        &mut self,
        iteration: SymbolicIteration,
        is_entered: ValueId,
        path: &mut PathState,
    ) -> Result<()> {
        let SymbolicIteration { loop_id, variables, back_edge, exit_paths } = iteration;
        let exit = self.merge_paths(exit_paths).ok_or_else(create_infinite_loop_error)?;
        let result_offsets: Vec<usize> = path.list_changed_offsets(&exit).collect();
        let condition = self.ir.build_math(MathOp::And, &[is_entered, back_edge.predicate]);
        let initial_values: Operands = variables.keys().map(|&offset| path.memory[offset]).collect();
        let next_values: Operands = variables.keys().map(|&offset| back_edge.memory[offset]).collect();
        let results: Operands = result_offsets.iter().map(|&offset| exit.memory[offset]).collect();
        if !initial_values.iter().chain(&next_values).chain(&results).all(|&value| self.ir[value].ty.is_scalar()) {
            return Err(create_not_constant_error(
                "a loop that changes a `Picture`, an `Image` or a `Mesh` needs a constant iteration count",
                "take the count from a fixed input",
            ));
        }
        let result_tuple = self.ir.build_loop(&LoopOperands {
            loop_id,
            is_user_defined: self.program.needs_loop_limit,
            condition,
            initial_values: &initial_values,
            next_values: &next_values,
            results: &results,
        });
        for (index, (offset, result)) in result_offsets.into_iter().zip(results).enumerate() {
            path.memory[offset] = self.ir.build_extract(result_tuple, index, self.ir[result].ty);
        }
        Ok(())
    }
}
