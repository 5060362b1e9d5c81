//! Loops, and the counters that limit their iterations.
//!
//! A function with a loop limit has two counters. `iteration_count` is the total over its user-defined loops, and ends
//! them at the limit. `active_loop_count` is the number of loops that have started and not reached their normal exit,
//! so it is nonzero at the end if the limit or the driver ended one. It covers the library's loops too: lavapipe has
//! one iteration budget for all loops, so a user's loop can make it end a library loop early.

use super::Printer;
use crate::emit::dialect::Mutability;
use crate::emit::interface::ShaderInterface;
use crate::emit::names::Name;
use crate::ir::{LoopOperands, LoopStatement, NodeError, NodeId, Op, Statement, ValueId, ValueType};
use crate::limits::MAX_PIXEL_ITERATION_COUNT;

impl<S: ShaderInterface> Printer<'_, S> {
    /// Writes the counters, then `statements`, then a test that runs the statement `report` if a loop did not finish.
    pub(super) fn write_statements_with_loop_limit(
        &mut self,
        statements: &[Statement],
        report: &str,
        out: &mut String,
    ) -> Result<(), NodeError> {
        let prefix = self.dialect.get_declaration_prefix(ValueType::Uint, Mutability::Mutable);
        self.write_line(&[prefix, " iteration_count = 0u; ", prefix, " active_loop_count = 0u;"], out);
        self.write_statements(statements, out)?;
        self.write_line(&["if (active_loop_count != 0u) { ", report, " }"], out);
        Ok(())
    }

    pub(super) fn write_loop(&mut self, statement: &LoopStatement, out: &mut String) -> Result<(), NodeError> {
        let ir = self.ir;
        let node = ir[statement.id].node;
        let Some(operands) = ir.match_loop(statement.id) else {
            return Err(NodeError::from_internal(node, format!("the loop statement {} has no loop", statement.id)));
        };

        let mut variables = Vec::new();
        for &initial_value in operands.initial_values {
            variables.push(self.declare_copy(node, initial_value, Mutability::Mutable, out)?);
        }
        self.function.loop_variables.insert(operands.loop_id, variables.clone());
        let mut result_variables = Vec::new();
        for &result in operands.results {
            result_variables.push(self.declare_result_variable(node, result, out));
        }

        if self.function.has_loop_limit {
            self.write_line(&["active_loop_count += 1u;"], out);
        }
        self.open_block(&[self.dialect.get_loop_header()], out);
        self.write_statements(&statement.header, out)?;
        self.write_loop_exit(statement, &operands, &result_variables, out)?;
        if self.function.has_loop_limit && operands.is_user_defined {
            let limit = MAX_PIXEL_ITERATION_COUNT.to_string();
            self.write_line(&["iteration_count += 1u; if (iteration_count > ", &limit, "u) { break; }"], out);
        }
        self.write_statements(&statement.body, out)?;
        self.write_variable_updates(node, &variables, operands.next_values, out)?;
        self.close_block(out);

        self.function.loop_results.insert(statement.id, result_variables);
        Ok(())
    }

    /// Writes the `if` that computes the results and leaves the loop once its condition is false.
    fn write_loop_exit(
        &mut self,
        statement: &LoopStatement,
        operands: &LoopOperands,
        result_variables: &[Name],
        out: &mut String,
    ) -> Result<(), NodeError> {
        let condition = self.format_value(operands.condition)?;
        self.open_block(&["if (!(", &condition, ")) {"], out);
        self.write_statements(&statement.exit, out)?;
        for (&variable, &result) in result_variables.iter().zip(operands.results) {
            let expression = self.format_value(result)?;
            self.write_assignment(variable, &expression, out);
        }
        let exit = if self.function.has_loop_limit { "active_loop_count -= 1u; break;" } else { "break;" };
        self.write_line(&[exit], out);
        self.close_block(out);
        Ok(())
    }

    /// Assigns `next_values` to `variables` as if in parallel: one variable's next value may be another's current one.
    fn write_variable_updates(
        &mut self,
        node: NodeId,
        variables: &[Name],
        next_values: &[ValueId],
        out: &mut String,
    ) -> Result<(), NodeError> {
        let mut expressions = Vec::new();
        for &next_value in next_values {
            if matches!(self.ir[next_value].op, Op::LoopVariable(..)) {
                let temporary = self.declare_copy(node, next_value, Mutability::Immutable, out)?;
                expressions.push(self.namer[temporary].to_owned());
            } else {
                expressions.push(self.format_value(next_value)?);
            }
        }
        for (&variable, expression) in variables.iter().zip(&expressions) {
            self.write_assignment(variable, expression, out);
        }
        Ok(())
    }

    /// Declares a variable of `node` that is initialized with `value`.
    fn declare_copy(
        &mut self,
        node: NodeId,
        value: ValueId,
        mutability: Mutability,
        out: &mut String,
    ) -> Result<Name, NodeError> {
        let name = self.begin_declaration(node, self.ir[value].ty, mutability, out);
        self.write_value(value, out)?;
        out.push_str(";\n");
        Ok(name)
    }

    /// Declares a variable of `node` that has the type of `result`, and is initialized with 0.
    fn declare_result_variable(&mut self, node: NodeId, result: ValueId, out: &mut String) -> Name {
        let name = self.begin_declaration(node, self.ir[result].ty, Mutability::Mutable, out);
        self.dialect.write_literal(self.ir.get_scalar_type(result), 0.0, out);
        out.push_str(";\n");
        name
    }
}
