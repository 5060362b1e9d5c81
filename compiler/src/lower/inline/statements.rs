//! Executes statements. Each function takes the path that enters a statement, and returns the path that leaves it at
//! its end, or `None` if every path jumps elsewhere.

use effuse_plan::MathOp;
use naga::{Block, Expression, Function, Handle, Span, Statement, SwitchCase, SwitchValue};

use super::calls::{CallArguments, CallFrame};
use super::error::{Result, create_unsupported_error};
use super::inliner::Inliner;
use super::loops::LoopStatement;
use super::memory::SymbolicValue;
use super::paths::PathState;
use crate::diagnostic::Diagnostic;
use crate::ir::ValueId;

impl<'a> Inliner<'a> {
    pub(super) fn execute_block(
        &mut self,
        frame: &mut CallFrame<'a>,
        block: &'a Block,
        mut path: PathState,
    ) -> Result<Option<PathState>> {
        for (statement, &span) in block.span_iter() {
            match self.execute_statement(frame, statement, path) {
                Ok(Some(next_path)) => path = next_path,
                Ok(None) => return Ok(None),
                Err(diagnostic) => return Err(self.locate_diagnostic(diagnostic, span)),
            }
        }
        Ok(Some(path))
    }

    /// Gives `diagnostic` the location of `span`, unless it has one. An error in the prelude thus gets the location of
    /// the innermost statement in the user's file that led to it.
    fn locate_diagnostic(&self, mut diagnostic: Box<Diagnostic>, span: Span) -> Box<Diagnostic> {
        if diagnostic.location.is_none() {
            diagnostic.location = self.program.source_map.locate_span(span).map(Box::new);
        }
        diagnostic
    }

    fn execute_statement(
        &mut self,
        frame: &mut CallFrame<'a>,
        statement: &'a Statement,
        mut path: PathState,
    ) -> Result<Option<PathState>> {
        match *statement {
            Statement::Emit(ref expressions) => {
                self.emit_expressions(frame, expressions.clone(), &path.memory)?;
                Ok(Some(path))
            }
            Statement::Store { pointer, value } => {
                self.execute_store(frame, pointer, value, &mut path.memory)?;
                Ok(Some(path))
            }
            Statement::Call { function, ref arguments, result } => {
                self.execute_call(frame, function, arguments, result, &mut path)?;
                Ok(Some(path))
            }
            Statement::Block(ref block) => self.execute_block(frame, block, path),
            Statement::If { condition, ref accept, ref reject } => {
                let condition = self.get_scalar(frame, condition, &path.memory)?;
                self.execute_branch(frame, condition, accept, reject, path)
            }
            Statement::Switch { selector, ref cases } => {
                let selector = self.get_scalar(frame, selector, &path.memory)?;
                self.execute_switch(frame, selector, cases, path)
            }
            Statement::Loop { ref body, ref continuing, break_if } => {
                self.execute_loop(frame, LoopStatement { body, continuing, break_if }, path)
            }
            Statement::Return { value } => {
                self.store_return_value(frame, value, &mut path.memory)?;
                frame.return_paths.push(path);
                Ok(None)
            }
            Statement::Break => {
                frame.break_paths.push(path);
                Ok(None)
            }
            Statement::Continue => {
                frame.continue_paths.push(path);
                Ok(None)
            }
            Statement::Kill => Err(create_unsupported_error("a node cannot `discard`", "return a transparent color")),
            _ => Err(create_unsupported_error(
                "a node cannot use barriers, atomics or texture stores",
                "return a value instead",
            )),
        }
    }

    fn emit_expressions(
        &mut self,
        frame: &mut CallFrame<'a>,
        expressions: naga::Range<Expression>,
        memory: &[ValueId],
    ) -> Result<()> {
        for handle in expressions {
            frame.expression_values[handle.index()] = Some(self.evaluate_expression(frame, handle, memory)?);
        }
        Ok(())
    }

    fn execute_store(
        &mut self,
        frame: &CallFrame<'a>,
        pointer: Handle<Expression>,
        value: Handle<Expression>,
        memory: &mut [ValueId],
    ) -> Result<()> {
        let scalars = self.get_data(frame, value, memory)?;
        let address = self.get_pointer(frame, pointer, memory)?;
        self.store_scalars(memory, &address, &scalars);
        Ok(())
    }

    fn execute_call(
        &mut self,
        frame: &mut CallFrame<'a>,
        function: Handle<Function>,
        arguments: &[Handle<Expression>],
        result: Option<Handle<Expression>>,
        path: &mut PathState,
    ) -> Result<()> {
        let mut argument_values = CallArguments::new();
        for &argument in arguments {
            argument_values.push(self.get_value(frame, argument, &path.memory)?);
        }
        let return_value = match self.program.intrinsics.get(&function) {
            Some(&intrinsic) => self.call_intrinsic(intrinsic, &argument_values)?,
            None => self.inline_call(function, argument_values, None, path)?,
        };
        if let Some(result) = result {
            frame.expression_values[result.index()] = Some(SymbolicValue::Data(return_value));
        }
        Ok(())
    }

    /// Stores the return value, if there is one, and sets the flag that says that the function has returned.
    fn store_return_value(
        &mut self,
        frame: &CallFrame<'a>,
        value: Option<Handle<Expression>>,
        memory: &mut [ValueId],
    ) -> Result<()> {
        if let Some(value) = value {
            let scalars = self.get_data(frame, value, memory)?;
            memory[frame.return_value_range.clone()].copy_from_slice(&scalars);
        }
        memory[frame.return_flag_offset] = self.ir.build_bool(true);
        Ok(())
    }

    fn execute_branch(
        &mut self,
        frame: &mut CallFrame<'a>,
        condition: ValueId,
        accept: &'a Block,
        reject: &'a Block,
        path: PathState,
    ) -> Result<Option<PathState>> {
        if let Some(constant) = self.ir.get_constant(condition) {
            return self.execute_block(frame, if constant != 0.0 { accept } else { reject }, path);
        }
        let entry = frame.enter_region(&path);
        let negated_condition = self.ir.build_math(MathOp::Not, &[condition]);
        let accept_end = self.execute_conditional_block(frame, condition, accept, &path)?;
        let reject_end = self.execute_conditional_block(frame, negated_condition, reject, &path)?;
        match (accept_end, reject_end) {
            (Some(accept_end), Some(mut merged)) => {
                self.merge_with_select(condition, &accept_end.memory, &mut merged.memory);
                merged.predicate = self.ir.build_math(MathOp::Or, &[accept_end.predicate, merged.predicate]);
                Ok(frame.leave_region(entry, Some(merged)))
            }
            (accept_end, reject_end) => Ok(accept_end.or(reject_end)),
        }
    }

    /// Executes `block` on the part of `path` on which `condition` holds.
    fn execute_conditional_block(
        &mut self,
        frame: &mut CallFrame<'a>,
        condition: ValueId,
        block: &'a Block,
        path: &PathState,
    ) -> Result<Option<PathState>> {
        match self.restrict_path(path, condition) {
            Some(restricted_path) => self.execute_block(frame, block, restricted_path),
            None => Ok(None),
        }
    }

    fn execute_switch(
        &mut self,
        frame: &mut CallFrame<'a>,
        selector: ValueId,
        cases: &'a [SwitchCase],
        path: PathState,
    ) -> Result<Option<PathState>> {
        let conditions = self.build_case_conditions(selector, cases);
        let entry = frame.enter_region(&path);
        let outer_break_count = frame.break_paths.len();
        let mut fallthrough_path = None;
        for (case, condition) in cases.iter().zip(conditions) {
            let selected_path = self.restrict_path(&path, condition);
            let incoming_paths = fallthrough_path.take().into_iter().chain(selected_path).collect();
            let Some(start) = self.merge_paths(incoming_paths) else { continue };
            let end = self.execute_block(frame, &case.body, start)?;
            if case.fall_through {
                fallthrough_path = end;
            } else {
                frame.break_paths.extend(end);
            }
        }
        let end = self.merge_paths(frame.break_paths.split_off(outer_break_count));
        Ok(frame.leave_region(entry, end))
    }

    /// Builds the condition under which `selector` selects each of `cases`.
    fn build_case_conditions(&mut self, selector: ValueId, cases: &[SwitchCase]) -> Vec<ValueId> {
        let mut comparisons = Vec::new();
        for case in cases {
            let label = match case.value {
                SwitchValue::I32(label) => Some(f64::from(label)),
                SwitchValue::U32(label) => Some(f64::from(label)),
                SwitchValue::Default => None,
            };
            comparisons.push(label.map(|label| self.ir.build_math_with_constant(MathOp::Equal, selector, label)));
        }
        let mut matches_any_label = self.ir.build_bool(false);
        for &comparison in comparisons.iter().flatten() {
            matches_any_label = self.ir.build_math(MathOp::Or, &[matches_any_label, comparison]);
        }
        let default_condition = self.ir.build_math(MathOp::Not, &[matches_any_label]);
        comparisons.into_iter().map(|comparison| comparison.unwrap_or(default_condition)).collect()
    }
}
