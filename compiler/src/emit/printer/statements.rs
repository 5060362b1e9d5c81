//! Declarations, assignments and the return statement.

use super::{Printer, Reference, ReturnType};
use crate::emit::dialect::Mutability;
use crate::emit::interface::ShaderInterface;
use crate::emit::names::Name;
use crate::ir::{NodeError, NodeId, Op, Statement, ValueId, ValueType};

const INDENTATION: &str = "    ";

/// The most operations in an expression that is inlined into its user. Deep nesting overflows the stacks of parsers.
const MAX_INLINE_OPERATION_COUNT: u8 = 3;

impl<S: ShaderInterface> Printer<'_, S> {
    pub(super) fn write_statements(&mut self, statements: &[Statement], out: &mut String) -> Result<(), NodeError> {
        for statement in statements {
            match statement {
                Statement::Value(id) => self.define_value(*id, out)?,
                Statement::Loop(statement) => self.write_loop(statement, out)?,
            }
        }
        Ok(())
    }

    pub(super) fn write_return(
        &mut self,
        results: &[ValueId],
        return_type: ReturnType,
        out: &mut String,
    ) -> Result<(), NodeError> {
        self.write_indentation(out);
        out.push_str("return ");
        match return_type {
            ReturnType::Bool => self.write_list(results.iter().copied(), out)?,
            ReturnType::Floats => {
                let constructor = self.dialect.get_vector_type(results.len());
                self.write_call(constructor, results.iter().copied(), out)?;
            }
        }
        out.push_str(";\n");
        Ok(())
    }

    /// Declares a variable for `id`, unless its expression is to be inlined.
    fn define_value(&mut self, id: ValueId, out: &mut String) -> Result<(), NodeError> {
        let reference = match self.count_inline_operations(id) {
            Some(operation_count) => Reference::Inline { operation_count },
            None => {
                let value = &self.ir[id];
                let name = self.begin_declaration(value.node, value.ty, Mutability::Immutable, out);
                self.write_definition(id, out)?;
                out.push_str(";\n");
                Reference::Variable(name)
            }
        };
        self.function.references.insert(id, reference);
        Ok(())
    }

    /// Returns the number of operations in the expression of `id` if it is inlined, or `None` if it needs a variable.
    fn count_inline_operations(&self, id: ValueId) -> Option<u8> {
        let value = &self.ir[id];
        if value.operands.is_empty() || matches!(value.op, Op::Extract(_)) {
            return Some(0);
        }
        if !matches!(value.op, Op::Math(_)) || !self.has_single_local_user(id) {
            return None;
        }
        let mut total_count = 1;
        for &operand in &value.operands {
            if let Some(Reference::Inline { operation_count }) = self.function.references.get(operand) {
                total_count += operation_count;
            }
        }
        (total_count <= MAX_INLINE_OPERATION_COUNT).then_some(total_count)
    }

    /// Returns whether `id` is used once, by a value of the same node in the same loop.
    fn has_single_local_user(&self, id: ValueId) -> bool {
        let ir = self.ir;
        let usage = self.function.usages[id];
        let is_local =
            |user: ValueId| ir[user].node == ir[id].node && ir.get_enclosing_loops(user) == ir.get_enclosing_loops(id);
        usage.count == 1 && usage.user.is_some_and(is_local)
    }

    /// Writes a declaration up to its initializer, and returns the new variable, which is named after `node`.
    pub(super) fn begin_declaration(
        &mut self,
        node: NodeId,
        ty: ValueType,
        mutability: Mutability,
        out: &mut String,
    ) -> Name {
        let name = self.namer.create_name(node);
        self.write_indentation(out);
        out.extend([self.dialect.get_declaration_prefix(ty, mutability), " ", &self.namer[name], " = "]);
        name
    }

    pub(super) fn write_assignment(&self, variable: Name, expression: &str, out: &mut String) {
        self.write_line(&[&self.namer[variable], " = ", expression, ";"], out);
    }

    /// Writes the concatenation of `parts` as one indented line.
    pub(super) fn write_line(&self, parts: &[&str], out: &mut String) {
        self.write_indentation(out);
        out.extend(parts.iter().copied());
        out.push('\n');
    }

    /// Writes a line that ends in `{`, and indents the following ones.
    pub(super) fn open_block(&mut self, parts: &[&str], out: &mut String) {
        self.write_line(parts, out);
        self.function.block_depth += 1;
    }

    pub(super) fn close_block(&mut self, out: &mut String) {
        self.function.block_depth -= 1;
        self.write_line(&["}"], out);
    }

    fn write_indentation(&self, out: &mut String) {
        out.extend(std::iter::repeat_n(INDENTATION, self.function.block_depth));
    }
}
