//! Orders values into statements, with each value inside only the loops that it depends on.

use super::arena::{Ir, Operands};
use super::ids::ValueId;
use super::op::Op;
use super::operands::LoopOperands;
use super::value_set::ValueSet;
use crate::post_order::PostOrder;

#[derive(Debug, PartialEq)]
pub(crate) enum Statement {
    /// Computes one value from operands that are in scope.
    Value(ValueId),
    Loop(LoopStatement),
}

/// `loop { header; if !condition { exit; break; } body }`.
#[derive(Debug, PartialEq)]
pub(crate) struct LoopStatement {
    /// The `Op::Loop`.
    pub id: ValueId,
    /// Computes the condition, and the values that both `exit` and `body` use.
    pub header: Vec<Statement>,
    /// Computes the results.
    pub exit: Vec<Statement>,
    /// Computes the next values of the variables.
    pub body: Vec<Statement>,
}

pub(crate) struct StatementScheduler<'a, F> {
    ir: &'a Ir,
    /// Selects the values that are available without a statement.
    is_input: F,
    /// The values that earlier statements of the current block and its parents define.
    in_scope: ValueSet,
}

impl<'a, F: Fn(ValueId) -> bool> StatementScheduler<'a, F> {
    pub fn new(ir: &'a Ir, is_input: F) -> Self {
        Self { ir, is_input, in_scope: ValueSet::default() }
    }

    /// Returns the statements that compute `roots`, except for values that are already in scope.
    ///
    /// The order is depth-first, which keeps few values live at a time.
    pub fn schedule_values(&mut self, roots: &[ValueId]) -> Vec<Statement> {
        let ir = self.ir;
        let mut statements = Vec::new();
        let mut traversal = PostOrder::new(roots.iter().copied());
        while let Some(id) = traversal.find_next(|id| self.enter_value(id)) {
            statements.push(match ir.match_loop(id) {
                Some(operands) => Statement::Loop(self.schedule_loop(id, &operands)),
                None => Statement::Value(id),
            });
        }
        statements
    }

    /// Returns the values to compute before `id`, or `None` if it needs no statement.
    fn enter_value(&mut self, id: ValueId) -> Option<Operands> {
        let op = self.ir[id].op;
        if matches!(op, Op::LoopVariable(..)) || (self.is_input)(id) || !self.in_scope.insert(id) {
            return None;
        }
        Some(match op {
            Op::Loop { .. } => self.ir.collect_invariant_inputs(id).into(),
            _ => Operands::from_slice(self.ir.get_shader_operands(id)),
        })
    }

    fn schedule_loop(&mut self, id: ValueId, operands: &LoopOperands) -> LoopStatement {
        let mut header = self.schedule_values(&[operands.condition]);
        let shared_values = self.collect_shared_values(id, operands);
        header.extend(self.schedule_values(&shared_values));

        let exit = self.schedule_values(operands.results);
        self.leave_scope(&exit);
        let body = self.schedule_values(operands.next_values);
        self.leave_scope(&body);
        self.leave_scope(&header);
        LoopStatement { id, header, exit, body }
    }

    /// Returns the values that both the exit and the body of the loop `id` need.
    ///
    /// The header computes them once, since a software adapter runs both branches in every iteration.
    fn collect_shared_values(&self, id: ValueId, operands: &LoopOperands) -> Vec<ValueId> {
        let ir = self.ir;
        let is_available = |value| self.in_scope.contains(value) || (self.is_input)(value);
        let exit_values: ValueSet = ir.collect_shader_values(operands.results, is_available).into_iter().collect();
        let outer_loops = ir.get_enclosing_loops(id);
        let is_in_inner_loop = |value| {
            ir.get_enclosing_loops(value).iter().any(|other| *other != operands.loop_id && !outer_loops.contains(other))
        };
        let mut values = ir.collect_shader_values(operands.next_values, is_available);
        values.retain(|&value| exit_values.contains(value) && !is_in_inner_loop(value));
        values
    }

    fn leave_scope(&mut self, block: &[Statement]) {
        for Statement::Value(id) | Statement::Loop(LoopStatement { id, .. }) in block {
            self.in_scope.remove(*id);
        }
    }
}

#[cfg(test)]
mod tests {
    use effuse_plan::MathOp;

    use super::*;
    use crate::ir::test_support::{build_counter_loop, create_ir};
    use crate::ir::value_type::ValueType;

    fn schedule_statements(ir: &Ir, roots: &[ValueId]) -> Vec<Statement> {
        StatementScheduler::new(ir, |id| ir.get_constant(id).is_some()).schedule_values(roots)
    }

    fn get_last_loop(statements: &[Statement]) -> &LoopStatement {
        let mut loops = statements.iter().filter_map(|statement| match statement {
            Statement::Loop(statement) => Some(statement),
            Statement::Value(_) => None,
        });
        loops.next_back().expect("the block has a loop")
    }

    #[test]
    fn orders_depth_first_and_defines_shared_values_once() {
        let mut ir = create_ir();
        let [x, y] = ir.build_pixel_position();
        let sine = ir.build_math(MathOp::Sin, &[x]);
        let product = ir.build_mul(y, sine);
        let quotient = ir.build_math(MathOp::Div, &[sine, product]);
        assert_eq!(schedule_statements(&ir, &[quotient, sine]), [x, sine, y, product, quotient].map(Statement::Value));
    }

    #[test]
    fn computes_invariants_before_the_loop() {
        let mut ir = create_ir();
        let [x, _] = ir.build_pixel_position();
        let step = ir.build_math(MathOp::Exp, &[x]);
        let counter = build_counter_loop(&mut ir, |ir, variable| [ir.build_add(variable, step), variable]);

        let expected_loop = LoopStatement {
            id: counter.tuple,
            header: vec![Statement::Value(counter.condition)],
            exit: Vec::new(),
            body: vec![Statement::Value(counter.next_value)],
        };
        let expected = [
            Statement::Value(x),
            Statement::Value(step),
            Statement::Loop(expected_loop),
            Statement::Value(counter.result),
        ];
        assert_eq!(schedule_statements(&ir, &[counter.result]), expected);
    }

    #[test]
    fn computes_values_of_both_branches_in_the_header() {
        let mut ir = create_ir();
        let counter = build_counter_loop(&mut ir, |ir, variable| {
            let shared = ir.build_math(MathOp::Exp, &[variable]);
            [ir.build_add(variable, shared), ir.build_math(MathOp::Sin, &[shared])]
        });
        let shared = ir.build_math(MathOp::Exp, &[counter.variable]);
        let sine = ir.build_math(MathOp::Sin, &[shared]);

        let statements = schedule_statements(&ir, &[counter.result]);
        let statement = get_last_loop(&statements);
        assert_eq!(statement.header, [counter.condition, shared].map(Statement::Value));
        assert_eq!(statement.exit, [Statement::Value(sine)]);
        assert_eq!(statement.body, [Statement::Value(counter.next_value)]);
    }

    #[test]
    fn computes_a_value_in_the_outermost_loop_that_it_depends_on() {
        let mut ir = create_ir();
        let outer = build_counter_loop(&mut ir, |ir, outer_variable| {
            let step = ir.build_math(MathOp::Exp, &[outer_variable]);
            let inner = build_counter_loop(ir, |ir, variable| [ir.build_add(variable, step), variable]);
            [inner.result, outer_variable]
        });
        let step = ir.build_math(MathOp::Exp, &[outer.variable]);

        let statements = schedule_statements(&ir, &[outer.result]);
        let outer_body = &get_last_loop(&statements).body;
        assert_eq!(outer_body[0], Statement::Value(step));
        assert_eq!(get_last_loop(outer_body).body.len(), 1);
    }

    /// Substitution copies a loop with its `LoopId`, so two loops can have values in common.
    #[test]
    fn recomputes_values_that_have_left_the_scope() {
        let mut ir = create_ir();
        let first = build_counter_loop(&mut ir, |ir, variable| [ir.build_math(MathOp::Exp, &[variable]), variable]);
        let loop_id = ir.get_enclosing_loops(first.variable)[0];
        let initial_value = ir.build_float(2.0);
        let second = ir.build_loop(&LoopOperands {
            loop_id,
            is_user_defined: false,
            condition: first.condition,
            initial_values: &[initial_value],
            next_values: &[first.next_value],
            results: &[first.variable],
        });
        let second_result = ir.build_extract(second, 0, ValueType::Float);

        let statements = schedule_statements(&ir, &[first.result, second_result]);
        let statement = get_last_loop(&statements);
        assert_eq!(statement.id, second);
        assert_eq!(statement.header, [Statement::Value(first.condition)]);
        assert_eq!(statement.body, [Statement::Value(first.next_value)]);
    }
}
