//! Evaluates expressions to their scalars.

use effuse_plan::{MathOp, ScalarType};
use naga::{Expression, Handle, Literal, RelationalFunction, TypeInner, UnaryOperator};
use smallvec::{SmallVec, smallvec};

use super::calls::CallFrame;
use super::error::{Result, create_internal_error, create_unsupported_error};
use super::inliner::Inliner;
use super::memory::{Address, SymbolicValue};
use super::operators::TypedOperand;
use super::types::convert_scalar_kind;
use crate::frontend::layout::{count_scalars, count_type_scalars};
use crate::ir::{Operands, ValueId};
use crate::lower::wire_value::check_numbers;

impl<'a> Inliner<'a> {
    /// Returns the value that the expression `handle` had when it was emitted. An expression that naga never emits,
    /// such as a literal or an argument, is evaluated here.
    pub(super) fn get_value(
        &mut self,
        frame: &CallFrame<'a>,
        handle: Handle<Expression>,
        memory: &[ValueId],
    ) -> Result<SymbolicValue> {
        match &frame.expression_values[handle.index()] {
            Some(value) => Ok(value.clone()),
            None => self.evaluate_expression(frame, handle, memory),
        }
    }

    /// Like [`Self::get_value`], for an expression that is a pointer.
    pub(super) fn get_pointer(
        &mut self,
        frame: &CallFrame<'a>,
        handle: Handle<Expression>,
        memory: &[ValueId],
    ) -> Result<Address> {
        match self.get_value(frame, handle, memory)? {
            SymbolicValue::Pointer(address) => Ok(address),
            SymbolicValue::Data(_) => Err(create_internal_error("a validated program uses a value as a pointer")),
        }
    }

    /// Like [`Self::get_value`], for an expression that is not a pointer.
    pub(super) fn get_data(
        &mut self,
        frame: &CallFrame<'a>,
        handle: Handle<Expression>,
        memory: &[ValueId],
    ) -> Result<Operands> {
        match self.get_value(frame, handle, memory)? {
            SymbolicValue::Data(scalars) => Ok(scalars),
            SymbolicValue::Pointer(_) => {
                Err(create_unsupported_error("a pointer is used as a value", "dereference it with `*`"))
            }
        }
    }

    /// Like [`Self::get_data`], for an operand of arithmetic. It rejects the `id` of an image or a mesh, which the
    /// program sees as an integer, but which is a texture or a mesh in the IR.
    fn get_numbers(
        &mut self,
        frame: &CallFrame<'a>,
        handle: Handle<Expression>,
        memory: &[ValueId],
    ) -> Result<Operands> {
        let scalars = self.get_data(frame, handle, memory)?;
        check_numbers(self.ir, &scalars)?;
        Ok(scalars)
    }

    /// Like [`Self::get_numbers`], for an expression of a scalar type.
    pub(super) fn get_scalar(
        &mut self,
        frame: &CallFrame<'a>,
        handle: Handle<Expression>,
        memory: &[ValueId],
    ) -> Result<ValueId> {
        match self.get_numbers(frame, handle, memory)?[..] {
            [scalar] => Ok(scalar),
            _ => Err(create_internal_error("a validated program uses a composite value as a scalar")),
        }
    }

    fn get_expression_type(&self, frame: &CallFrame<'a>, handle: Handle<Expression>) -> &'a TypeInner {
        frame.info[handle].ty.inner_with(&self.program.module.types)
    }

    /// Evaluates the expression `handle`, whose operands have been emitted. Loads read `memory`.
    pub(super) fn evaluate_expression(
        &mut self,
        frame: &CallFrame<'a>,
        handle: Handle<Expression>,
        memory: &[ValueId],
    ) -> Result<SymbolicValue> {
        let module = &self.program.module;
        let width = count_scalars(module, self.get_expression_type(frame, handle));
        self.record_value(width)?;
        match frame.function.expressions[handle] {
            Expression::FunctionArgument(index) => Ok(frame.arguments[index as usize].clone()),
            Expression::LocalVariable(local) => {
                Ok(SymbolicValue::Pointer(self.build_constant_address(frame.local_offsets[local.index()])))
            }
            Expression::GlobalVariable(global) => {
                Ok(SymbolicValue::Pointer(self.build_constant_address(self.global_offsets[global.index()])))
            }
            Expression::AccessIndex { base, index } => {
                let offset = self.get_part_offset(self.get_expression_type(frame, base), index as usize, width);
                let base_value = self.get_value(frame, base, memory)?;
                let address = self.build_constant_address(offset);
                Ok(self.access_part(base_value, &address, width))
            }
            Expression::Access { base, index } => {
                let index = self.get_scalar(frame, index, memory)?;
                let element_count = count_scalars(module, self.get_expression_type(frame, base)) / width;
                let address = self.build_element_address(index, element_count, width);
                let base_value = self.get_value(frame, base, memory)?;
                Ok(self.access_part(base_value, &address, width))
            }
            ref expression => self.evaluate_data_expression(frame, expression, width, memory).map(SymbolicValue::Data),
        }
    }

    /// Returns the offset of the member or element `index`, which has `width` scalars, in a value of `base_type` or in
    /// its pointee.
    fn get_part_offset(&self, base_type: &TypeInner, index: usize, width: usize) -> usize {
        let module = &self.program.module;
        let value_type = match base_type {
            TypeInner::Pointer { base, .. } => &module.types[*base].inner,
            _ => base_type,
        };
        match value_type {
            TypeInner::Struct { members, .. } => {
                members[..index].iter().map(|member| count_type_scalars(module, member.ty)).sum()
            }
            _ => index * width,
        }
    }

    /// Evaluates an `expression` that cannot be a pointer, and whose result has `width` scalars.
    fn evaluate_data_expression(
        &mut self,
        frame: &CallFrame<'a>,
        expression: &Expression,
        width: usize,
        memory: &[ValueId],
    ) -> Result<Operands> {
        match *expression {
            Expression::Load { pointer } => {
                let address = self.get_pointer(frame, pointer, memory)?;
                Ok(self.load_scalars(memory, &address, width))
            }
            Expression::Compose { ref components, .. } => {
                let mut scalars = Operands::with_capacity(width);
                for &component in components {
                    scalars.extend(self.get_data(frame, component, memory)?);
                }
                Ok(scalars)
            }
            Expression::Splat { value, .. } => Ok(smallvec![self.get_scalar(frame, value, memory)?; width]),
            Expression::Swizzle { vector, pattern, .. } => {
                let components = self.get_data(frame, vector, memory)?;
                Ok(pattern[..width].iter().map(|&component| components[component as usize]).collect())
            }
            Expression::Select { condition, accept, reject } => {
                let condition = self.get_data(frame, condition, memory)?;
                let accept = self.get_data(frame, accept, memory)?;
                let reject = self.get_data(frame, reject, memory)?;
                Ok(self.build_componentwise(MathOp::Select, &[&condition, &accept, &reject]))
            }
            _ => self.evaluate_arithmetic(frame, expression, memory),
        }
    }

    /// Evaluates an `expression` that applies an operator or a built-in function, or is a constant.
    fn evaluate_arithmetic(
        &mut self,
        frame: &CallFrame<'a>,
        expression: &Expression,
        memory: &[ValueId],
    ) -> Result<Operands> {
        match *expression {
            Expression::Unary { op, expr } => {
                let math_op = if op == UnaryOperator::Negate { MathOp::Neg } else { MathOp::Not };
                let operand = self.get_numbers(frame, expr, memory)?;
                Ok(self.build_componentwise(math_op, &[&operand]))
            }
            Expression::Binary { op, left, right } => {
                let left_scalars = self.get_numbers(frame, left, memory)?;
                let right_scalars = self.get_numbers(frame, right, memory)?;
                let left = TypedOperand { scalars: &left_scalars, ty: self.get_expression_type(frame, left) };
                let right = TypedOperand { scalars: &right_scalars, ty: self.get_expression_type(frame, right) };
                Ok(self.build_binary_operator(op, left, right))
            }
            Expression::As { expr, kind, convert } => {
                let target_type = convert_scalar_kind(kind);
                let math_op =
                    if convert.is_some() { MathOp::Convert(target_type) } else { MathOp::Bitcast(target_type) };
                let operand = self.get_numbers(frame, expr, memory)?;
                Ok(self.build_componentwise(math_op, &[&operand]))
            }
            Expression::Relational { fun: RelationalFunction::All, argument } => {
                let operand = self.get_numbers(frame, argument, memory)?;
                Ok(smallvec![self.build_reduction(MathOp::And, &operand)])
            }
            Expression::Relational { fun: RelationalFunction::Any, argument } => {
                let operand = self.get_numbers(frame, argument, memory)?;
                Ok(smallvec![self.build_reduction(MathOp::Or, &operand)])
            }
            Expression::Derivative { axis, expr, .. } => {
                let operand = self.get_numbers(frame, expr, memory)?;
                Ok(operand.into_iter().map(|component| self.build_screen_derivative(axis, component)).collect())
            }
            Expression::Math { fun, arg, arg1, arg2, arg3 } => {
                let mut arguments: SmallVec<[Operands; 3]> = SmallVec::new();
                for argument in [Some(arg), arg1, arg2, arg3].into_iter().flatten() {
                    arguments.push(self.get_numbers(frame, argument, memory)?);
                }
                self.call_builtin(fun, &arguments, self.get_expression_type(frame, arg))
            }
            _ => self.evaluate_constant(expression),
        }
    }

    /// Evaluates a constant expression at module scope.
    pub(super) fn evaluate_global_expression(&mut self, handle: Handle<Expression>) -> Result<Operands> {
        let mut scalars = Operands::new();
        match self.program.module.global_expressions[handle] {
            Expression::Compose { ref components, .. } => {
                for &component in components {
                    scalars.extend(self.evaluate_global_expression(component)?);
                }
            }
            Expression::Splat { size, value } => {
                let component = self.evaluate_global_expression(value)?;
                scalars.extend(component.into_iter().flat_map(|scalar| std::iter::repeat_n(scalar, size as usize)));
            }
            ref expression => scalars = self.evaluate_constant(expression)?,
        }
        self.record_value(scalars.len())?;
        Ok(scalars)
    }

    /// Evaluates a literal, a named constant or a zero value, and rejects every other `expression`.
    fn evaluate_constant(&mut self, expression: &Expression) -> Result<Operands> {
        let (ty, value) = match *expression {
            Expression::Constant(constant) => {
                return self.evaluate_global_expression(self.program.module.constants[constant].init);
            }
            Expression::ZeroValue(ty) => return self.build_zero_value(ty),
            Expression::Literal(Literal::F32(value)) => {
                (ScalarType::Float, self.program.source_map.float_literals.recover_f64_literal(value))
            }
            Expression::Literal(Literal::I32(value)) => (ScalarType::Int, value.into()),
            Expression::Literal(Literal::U32(value)) => (ScalarType::Uint, value.into()),
            Expression::Literal(Literal::Bool(value)) => (ScalarType::Bool, value.into()),
            _ => {
                return Err(create_unsupported_error(
                    "a node cannot use textures, overrides or this type of number",
                    "use f32, and `sample`",
                ));
            }
        };
        Ok(smallvec![self.ir.build_constant(ty.into(), value)])
    }
}
