//! The functions on the bits of an integer, composed of shifts and masks.

use effuse_plan::{MathOp, ScalarType};
use naga::MathFunction;

use super::formulas::Formula;
use crate::ir::{Ir, ValueId, ValueType};

/// The number of bits in an integer.
const WORD_WIDTH: f64 = 32.0;

/// Returns the formula of `function`, if this module has one.
pub(super) fn find_formula(function: MathFunction) -> Option<Formula> {
    Some(match function {
        MathFunction::CountTrailingZeros => Formula::Unary(build_count_trailing_zeros),
        MathFunction::FirstTrailingBit => Formula::Unary(build_first_trailing_bit),
        MathFunction::CountLeadingZeros => Formula::Unary(build_count_leading_zeros),
        MathFunction::ExtractBits => Formula::Ternary(build_extract_bits),
        MathFunction::InsertBits => Formula::Quaternary(build_insert_bits),
        _ => return None,
    })
}

/// Counts the ones of `!value & (value - 1)`, which is set exactly at the trailing zeros of `value`.
fn build_count_trailing_zeros(ir: &mut Ir, value: ValueId) -> ValueId {
    let complement = ir.build_math(MathOp::Not, &[value]);
    let decremented = ir.build_math_with_constant(MathOp::Sub, value, 1.0);
    let trailing_mask = ir.build_math(MathOp::And, &[complement, decremented]);
    ir.build_math(MathOp::CountOnes, &[trailing_mask])
}

/// Builds the index of the lowest set bit, or all ones if `value` is 0.
fn build_first_trailing_bit(ir: &mut Ir, value: ValueId) -> ValueId {
    let zero_count = build_count_trailing_zeros(ir, value);
    let is_zero = ir.build_math_with_constant(MathOp::Equal, value, 0.0);
    let complement = ir.build_math(MathOp::Not, &[value]);
    ir.build_select(is_zero, complement, zero_count)
}

/// Builds `31 - firstLeadingBit(value)` on the unsigned bits, which wraps to 32 if `value` is 0.
fn build_count_leading_zeros(ir: &mut Ir, value: ValueId) -> ValueId {
    let bits = ir.build_math(MathOp::Bitcast(ScalarType::Uint), &[value]);
    let highest_index = ir.build_constant(ValueType::Uint, WORD_WIDTH - 1.0);
    let leading_index = ir.build_math(MathOp::LeadingBit, &[bits]);
    let zero_count = ir.build_sub(highest_index, leading_index);
    ir.build_math(MathOp::Bitcast(ir.get_scalar_type(value)), &[zero_count])
}

/// Shifts the field to the top of the word and back down, which extends the sign of a signed `value`.
fn build_extract_bits(ir: &mut Ir, value: ValueId, offset: ValueId, count: ValueId) -> ValueId {
    let field = BitField::new(ir, offset, count);
    let higher_bit_count = ir.build_sub(field.other_bit_count, field.offset);
    let top_aligned = ir.build_math(MathOp::ShiftLeft, &[value, higher_bit_count]);
    let extracted = ir.build_math(MathOp::ShiftRight, &[top_aligned, field.other_bit_count]);
    let zero = ir.build_constant(ir[value].ty, 0.0);
    ir.build_select(field.is_empty, zero, extracted)
}

/// Builds `value ^ ((value ^ (new_bits << offset)) & mask)`.
fn build_insert_bits(ir: &mut Ir, value: ValueId, new_bits: ValueId, offset: ValueId, count: ValueId) -> ValueId {
    let field = BitField::new(ir, offset, count);
    let all_ones = ir.build_constant(ValueType::Uint, u32::MAX.into());
    let unsigned_low_mask = ir.build_math(MathOp::ShiftRight, &[all_ones, field.other_bit_count]);
    let low_mask = ir.build_math(MathOp::Bitcast(ir.get_scalar_type(value)), &[unsigned_low_mask]);
    let mask = ir.build_math(MathOp::ShiftLeft, &[low_mask, field.offset]);
    let shifted_bits = ir.build_math(MathOp::ShiftLeft, &[new_bits, field.offset]);
    let differing_bits = ir.build_math(MathOp::Xor, &[value, shifted_bits]);
    let flipped_bits = ir.build_math(MathOp::And, &[differing_bits, mask]);
    let inserted = ir.build_math(MathOp::Xor, &[value, flipped_bits]);
    ir.build_select(field.is_empty, value, inserted)
}

/// A range of bits, clamped to the word.
struct BitField {
    offset: ValueId,
    /// The number of bits in the word that are not in the field.
    other_bit_count: ValueId,
    /// An empty field is a special case, because a shift by 32 is a shift by 0.
    is_empty: ValueId,
}

impl BitField {
    fn new(ir: &mut Ir, offset: ValueId, count: ValueId) -> Self {
        let word_width = ir.build_constant(ValueType::Uint, WORD_WIDTH);
        let offset = ir.build_math_with_constant(MathOp::Min, offset, WORD_WIDTH);
        let max_count = ir.build_sub(word_width, offset);
        let count = ir.build_math(MathOp::Min, &[count, max_count]);
        let other_bit_count = ir.build_sub(word_width, count);
        let is_empty = ir.build_math_with_constant(MathOp::Equal, count, 0.0);
        Self { offset, other_bit_count, is_empty }
    }
}
