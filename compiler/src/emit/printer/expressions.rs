//! The expressions that compute values, and those that refer to them.

use effuse_plan::MathOp;

use super::{Printer, Reference, ShaderStage};
use crate::emit::dialect::Syntax;
use crate::emit::interface::{MipLevel, Read, ShaderInterface};
use crate::ir::{Dependencies, ExtractOperands, NodeError, Op, SampleOperands, ValueId};

const CHANNEL_SELECTORS: [&str; 4] = [".r", ".g", ".b", ".a"];

impl<S: ShaderInterface> Printer<'_, S> {
    pub(super) fn format_value(&mut self, id: ValueId) -> Result<String, NodeError> {
        let mut expression = String::new();
        self.write_value(id, &mut expression)?;
        Ok(expression)
    }

    /// Writes an expression that refers to `id`, whose statement must have been printed if it has one.
    pub(super) fn write_value(&mut self, id: ValueId, out: &mut String) -> Result<(), NodeError> {
        match self.function.references.get(id) {
            Some(&Reference::Variable(name)) => out.push_str(&self.namer[name]),
            Some(Reference::Inline { .. }) => self.write_definition(id, out)?,
            None => {
                if let Some(number) = self.get_literal(id) {
                    self.dialect.write_literal(self.ir.get_scalar_type(id), number, out);
                } else if let Op::LoopVariable(loop_id, index) = self.ir[id].op {
                    out.push_str(&self.namer[self.function.loop_variables[&loop_id][index as usize]]);
                } else {
                    self.interface.write_input(id, &mut self.namer, out)?;
                }
            }
        }
        Ok(())
    }

    /// Writes the expression that computes `id` from its operands.
    pub(super) fn write_definition(&mut self, id: ValueId, out: &mut String) -> Result<(), NodeError> {
        let value = &self.ir[id];
        if let Some(extract) = ExtractOperands::decode(value.op, &value.operands) {
            return self.write_extract(extract, out);
        }
        match value.op {
            Op::Math(op) => self.write_math(op, &value.operands, out)?,
            // A vertex has no quad, so its derivatives are 0. It reads the pixel position only for the mip level of a
            // sample in a loop, which multiplies that position by a derivative.
            Op::Variable(_) | Op::Derivative(_) if self.function.stage == ShaderStage::Vertex => out.push_str("0.0"),
            _ if value.operands.is_empty() => self.interface.write_input(id, &mut self.namer, out)?,
            _ => {
                let read = self.format_read_operands(id)?;
                out.push_str(&self.interface.format_read(id, read)?);
            }
        }
        Ok(())
    }

    pub(super) fn write_call(
        &mut self,
        function: &str,
        arguments: impl Iterator<Item = ValueId>,
        out: &mut String,
    ) -> Result<(), NodeError> {
        out.push_str(function);
        out.push('(');
        self.write_list(arguments, out)?;
        out.push(')');
        Ok(())
    }

    /// Writes `values`, separated by commas.
    pub(super) fn write_list(
        &mut self,
        values: impl Iterator<Item = ValueId>,
        out: &mut String,
    ) -> Result<(), NodeError> {
        for (index, value) in values.enumerate() {
            if index > 0 {
                out.push_str(", ");
            }
            self.write_value(value, out)?;
        }
        Ok(())
    }

    fn write_math(&mut self, op: MathOp, operands: &[ValueId], out: &mut String) -> Result<(), NodeError> {
        let operand_type = self.ir.get_operand_type(op, operands);
        if let Some(helper) = self.dialect.find_helper(op, operand_type)
            && !self.helpers.contains(&helper)
        {
            self.helpers.push(helper);
        }
        match (self.dialect.get_syntax(op, operand_type), operands) {
            (Syntax::Call(function), _) => self.write_call(function, operands.iter().copied(), out),
            (Syntax::Operator(operator), &[operand]) => {
                out.push_str(operator);
                self.write_operand(operand, out)
            }
            (Syntax::Operator(operator), &[left, right]) => {
                self.write_operand(left, out)?;
                out.extend([" ", operator, " "]);
                self.write_operand(right, out)
            }
            (Syntax::SelectCall, &[condition, if_true, if_false]) => {
                self.write_call("select", [if_false, if_true, condition].into_iter(), out)
            }
            (Syntax::Ternary, &[condition, if_true, if_false]) => {
                self.write_operand(condition, out)?;
                out.push_str(" ? ");
                self.write_operand(if_true, out)?;
                out.push_str(" : ");
                self.write_operand(if_false, out)
            }
            _ => {
                let message = format!("a math operation has {} operands, which its syntax cannot take", operands.len());
                Err(NodeError::from_internal(self.ir.current_node, message))
            }
        }
    }

    /// Writes an operand of an operator. Every nested operator gets parentheses, so precedence never matters.
    fn write_operand(&mut self, id: ValueId, out: &mut String) -> Result<(), NodeError> {
        if !self.is_operator_expression(id) {
            return self.write_value(id, out);
        }
        out.push('(');
        self.write_value(id, out)?;
        out.push(')');
        Ok(())
    }

    /// Returns whether [`Self::write_value`] writes an operator or a negative literal for `id`.
    fn is_operator_expression(&self, id: ValueId) -> bool {
        let value = &self.ir[id];
        match (self.function.references.get(id), value.op) {
            (Some(Reference::Inline { .. }), Op::Math(op)) => {
                let syntax = self.dialect.get_syntax(op, self.ir.get_operand_type(op, &value.operands));
                matches!(syntax, Syntax::Operator(_) | Syntax::Ternary)
            }
            _ => self.get_literal(id).is_some_and(f64::is_sign_negative),
        }
    }

    /// Returns the number of `id` if it is a constant that has a literal. No dialect has one for infinity or NaN.
    fn get_literal(&self, id: ValueId) -> Option<f64> {
        self.ir.get_constant(id).filter(|&number| (number as f32).is_finite())
    }

    fn write_extract(&mut self, extract: ExtractOperands, out: &mut String) -> Result<(), NodeError> {
        if let Some(result_variables) = self.function.loop_results.get(&extract.tuple) {
            out.push_str(&self.namer[result_variables[extract.index]]);
        } else {
            self.write_value(extract.tuple, out)?;
            out.push_str(CHANNEL_SELECTORS[extract.index]);
        }
        Ok(())
    }

    /// Describes the derivative or texture read `id`, with the expressions of its operands.
    fn format_read_operands(&mut self, id: ValueId) -> Result<Read, NodeError> {
        let value = &self.ir[id];
        if let Some(sample) = self.ir.match_sample(id) {
            return self.format_sample_operands(id, sample);
        }
        if let (Op::LoadTexel, Some(texel)) = (value.op, self.ir.match_texel_read(id)) {
            let [x, y] = texel.position;
            return Ok(Read::TexelLoad { texture: texel.texture, x: self.format_value(x)?, y: self.format_value(y)? });
        }
        match (value.op, &value.operands[..]) {
            (Op::Derivative(axis), &[operand]) => Ok(Read::Derivative { axis, value: self.format_value(operand)? }),
            (Op::LoadBuffer, &[buffer, index]) => Ok(Read::BufferLoad { buffer, index: self.format_value(index)? }),
            _ => Err(NodeError::from_internal(value.node, format!("the value {id} was not lowered to shader code"))),
        }
    }

    fn format_sample_operands(&mut self, id: ValueId, sample: SampleOperands) -> Result<Read, NodeError> {
        let SampleOperands { sampler, texture, uv: [u, v], level, is_magnified } = sample;
        let u = self.format_value(u)?;
        let v = self.format_value(v)?;
        let uses_quad = self.ir[id].dependencies.intersects(Dependencies::QUAD);
        let level = match level {
            Some(level) => MipLevel::Explicit { id: level, text: self.format_value(level)? },
            None if uses_quad && self.function.stage == ShaderStage::Fragment => MipLevel::FromQuad,
            None => MipLevel::Finest,
        };
        Ok(Read::Sample { texture, sampler, is_magnified, u, v, level })
    }
}
