//! Lowers an `expression` node, whose program is generated from its code and the types of its inputs.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use effuse_plan::ScalarType;
use smallvec::smallvec;

use super::inline::{InlineContext, inline_program};
use super::lowerer::{ExpressionKey, Lowerer};
use super::wire_value::{WireValue, convert_results_to_floats};
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::frontend::wgsl::ExpressionProgram;
use crate::graph::{Node, Type};
use crate::ir::{Ir, NodeId, Operands};
use crate::port::Port;

impl<'a> Lowerer<'a> {
    pub(super) fn lower_expression(
        &mut self,
        node: NodeId,
        code: &'a str,
        ports: &'a [Port],
        inputs: &[WireValue],
    ) -> Option<WireValue> {
        let input_types = ports.iter().zip(inputs).map(|(port, input)| (port.name.as_str(), input.ty)).collect();
        let expression = self.find_or_parse_expression(ExpressionKey { code, input_types });
        let value = expression.and_then(|expression| inline_expression(&mut self.lowered.ir, &expression, inputs));
        self.report_if_error(node, Some(Node::CODE_INPUT), value)
    }

    fn find_or_parse_expression(&mut self, key: ExpressionKey<'a>) -> Result<Rc<ExpressionProgram>, Diagnostic> {
        match self.expressions.entry(key) {
            Entry::Occupied(entry) => Ok(entry.get().clone()),
            Entry::Vacant(entry) => {
                let expression = ExpressionProgram::parse(entry.key().code, &entry.key().input_types)?;
                Ok(entry.insert(Rc::new(expression)).clone())
            }
        }
    }
}

/// Inlines `expression`. A `vec4` result is a color if any of `inputs` is one.
fn inline_expression(
    ir: &mut Ir,
    expression: &ExpressionProgram,
    inputs: &[WireValue],
) -> Result<WireValue, Diagnostic> {
    let mut arguments: Vec<Operands> = Vec::with_capacity(inputs.len() + expression.literals.len());
    for input in inputs {
        arguments.push(match (input.ty, &input.components[..]) {
            (Type::Bool, &[flag]) => smallvec![ir.build_convert(flag, ScalarType::Bool)],
            _ => input.components.clone(),
        });
    }
    for &literal in &expression.literals {
        arguments.push(smallvec![ir.build_float(literal)]);
    }
    let mut results = inline_program(ir, &expression.program, &arguments, InlineContext::default())?;
    if !expression.has_vector_result() {
        return Err(Diagnostic::new(DiagnosticCode::TypeMismatch, "the result is neither a scalar nor a vector")
            .with_help("make the expression evaluate to a number or a vector"));
    }
    convert_results_to_floats(ir, &mut results)?;
    let mut value = WireValue::from_components(results)?;
    if value.ty == Type::Vec4 && inputs.iter().any(|input| input.ty == Type::Color) {
        value.ty = Type::Color;
    }
    Ok(value)
}
