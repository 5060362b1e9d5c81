//! Builders and matchers for inputs, constants and arithmetic.

use effuse_plan::{Axis, FrameInput, ImageId, MathOp, ScalarType};

use super::arena::Ir;
use super::ids::ValueId;
use super::op::Op;
use super::position::{Variable, VertexAttribute};
use super::value_type::ValueType;
use crate::assets::ImageSlot;

/// Inputs and constants.
impl Ir {
    pub fn build_constant(&mut self, ty: ValueType, value: f64) -> ValueId {
        self.intern_value(Op::Const(value.to_bits()), ty, &[])
    }

    pub fn build_float(&mut self, value: f64) -> ValueId {
        self.build_constant(ValueType::Float, value)
    }

    pub fn build_bool(&mut self, value: bool) -> ValueId {
        self.build_constant(ValueType::Bool, value.into())
    }

    pub fn build_missing_input(&mut self) -> ValueId {
        self.intern_value(Op::MissingInput, ValueType::Float, &[])
    }

    pub fn is_missing_input(&self, id: ValueId) -> bool {
        self[id].op == Op::MissingInput
    }

    pub fn build_variable(&mut self, variable: Variable) -> ValueId {
        self.intern_value(Op::Variable(variable), ValueType::Float, &[])
    }

    /// Builds the coordinates of the center of the pass's pixel.
    pub fn build_pixel_position(&mut self) -> [ValueId; 2] {
        Variable::PIXEL.map(|variable| self.build_variable(variable))
    }

    pub fn build_attribute(&mut self, attribute: VertexAttribute) -> ValueId {
        self.intern_value(Op::Attribute(attribute), ValueType::Float, &[])
    }

    pub fn build_frame_input(&mut self, input: FrameInput) -> ValueId {
        self.intern_value(Op::Frame(input), ValueType::Float, &[])
    }

    pub fn build_frame_size(&mut self) -> [ValueId; 2] {
        Axis::BOTH.map(|axis| self.build_frame_input(FrameInput::Size(axis)))
    }

    pub fn build_image_size(&mut self, image: ImageId) -> [ValueId; 2] {
        Axis::BOTH.map(|axis| self.build_frame_input(FrameInput::ImageSize(image, axis)))
    }

    /// Returns the `Op::Image` of `slot`, which is added to `images` if it is new.
    pub fn intern_image(&mut self, slot: ImageSlot) -> ValueId {
        let existing = self.images.iter().position(|image| *image == slot).map(ImageId::from_index);
        let image = existing.unwrap_or_else(|| self.images.push(slot));
        self.intern_value(Op::Image(image), ValueType::Texture, &[])
    }
}

/// Arithmetic.
impl Ir {
    pub fn build_math(&mut self, op: MathOp, operands: &[ValueId]) -> ValueId {
        self.intern_value(Op::Math(op), self.get_result_type(op, operands), operands)
    }

    /// Returns the operands of `id` if it computes `op`.
    pub fn match_math(&self, id: ValueId, op: MathOp) -> Option<&[ValueId]> {
        (self[id].op == Op::Math(op)).then(|| &self[id].operands[..])
    }

    /// Returns the operand of `id` if it computes the unary operation `op`.
    pub fn match_unary(&self, id: ValueId, op: MathOp) -> Option<ValueId> {
        match self.match_math(id, op)? {
            &[operand] => Some(operand),
            _ => None,
        }
    }

    /// Returns the type of `id` in arithmetic.
    ///
    /// A node's WGSL declares the handle of a texture or a mesh as an `i32`, so its dead code may use one as a number.
    pub fn get_scalar_type(&self, id: ValueId) -> ScalarType {
        self[id].ty.to_scalar().unwrap_or(ScalarType::Int)
    }

    /// Returns the type that `op` operates on: that of the branches for a select, otherwise that of the first operand.
    pub fn get_operand_type(&self, op: MathOp, operands: &[ValueId]) -> ScalarType {
        match (op, operands) {
            (MathOp::Select, &[_, if_true, _]) => self.get_scalar_type(if_true),
            _ => self.get_scalar_type(operands[0]),
        }
    }

    pub(super) fn get_result_type(&self, op: MathOp, operands: &[ValueId]) -> ValueType {
        match (op, operands) {
            // Merging two control flow paths also selects between textures and between meshes.
            (MathOp::Select, &[_, if_true, _]) => self[if_true].ty,
            _ => op.get_result_type(self.get_operand_type(op, operands)).into(),
        }
    }

    /// Builds `op` of `left` and a constant of the same type.
    pub fn build_math_with_constant(&mut self, op: MathOp, left: ValueId, constant: f64) -> ValueId {
        let right = self.build_constant(self[left].ty, constant);
        self.build_math(op, &[left, right])
    }

    pub fn build_add(&mut self, left: ValueId, right: ValueId) -> ValueId {
        self.build_math(MathOp::Add, &[left, right])
    }

    pub fn build_sub(&mut self, left: ValueId, right: ValueId) -> ValueId {
        self.build_math(MathOp::Sub, &[left, right])
    }

    pub fn build_mul(&mut self, left: ValueId, right: ValueId) -> ValueId {
        self.build_math(MathOp::Mul, &[left, right])
    }

    pub fn build_neg(&mut self, value: ValueId) -> ValueId {
        self.build_math(MathOp::Neg, &[value])
    }

    pub fn build_reciprocal(&mut self, value: ValueId) -> ValueId {
        let one = self.build_float(1.0);
        self.build_math(MathOp::Div, &[one, value])
    }

    pub fn build_select(&mut self, condition: ValueId, if_true: ValueId, if_false: ValueId) -> ValueId {
        self.build_math(MathOp::Select, &[condition, if_true, if_false])
    }

    pub fn build_convert(&mut self, value: ValueId, target_type: ScalarType) -> ValueId {
        self.build_math(MathOp::Convert(target_type), &[value])
    }

    /// Converts `value` to the type of `other`.
    pub fn build_convert_like(&mut self, value: ValueId, other: ValueId) -> ValueId {
        self.build_convert(value, self.get_scalar_type(other))
    }

    pub fn build_clamp(&mut self, value: ValueId, low: ValueId, high: ValueId) -> ValueId {
        let at_least_low = self.build_math(MathOp::Max, &[value, low]);
        self.build_math(MathOp::Min, &[at_least_low, high])
    }

    pub fn build_saturate(&mut self, value: ValueId) -> ValueId {
        let non_negative = self.build_math_with_constant(MathOp::Max, value, 0.0);
        self.build_math_with_constant(MathOp::Min, non_negative, 1.0)
    }

    /// Builds `start + (end - start) * weight`.
    pub fn build_mix(&mut self, start: ValueId, end: ValueId, weight: ValueId) -> ValueId {
        if self.get_constant(weight) == Some(1.0) {
            return end;
        }
        let difference = self.build_sub(end, start);
        let offset = self.build_mul(difference, weight);
        self.build_add(start, offset)
    }

    /// Builds the difference of `value` across the pixel quad along `axis`.
    pub fn build_derivative(&mut self, axis: Axis, value: ValueId) -> ValueId {
        self.intern_value(Op::Derivative(axis), ValueType::Float, &[value])
    }

    /// Returns whether `id` is a trigonometric function that feeds a hash, whose result differs between adapters.
    pub fn is_float_hash(&self, id: ValueId) -> bool {
        let Some(&[value, _]) = self.match_math(id, MathOp::Barrier) else { return false };
        matches!(self[value].op, Op::Math(MathOp::Sin | MathOp::Cos | MathOp::Tan))
    }
}
