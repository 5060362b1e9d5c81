//! The operator or function through which each dialect expresses a [`MathOp`].

use effuse_plan::{MathOp, ScalarType};

use super::Dialect;

/// How an operation is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Syntax {
    /// A prefix operator for one operand, or an infix operator for two.
    Operator(&'static str),
    /// A call of a built-in function, or of one that [`Dialect::find_helper`] defines.
    Call(&'static str),
    /// `select(if_false, if_true, condition)`.
    SelectCall,
    /// `condition ? if_true : if_false`.
    Ternary,
}

impl Dialect {
    /// Returns how to write `op` for operands of `operand_type`, so that it has WGSL's semantics.
    pub fn get_syntax(self, op: MathOp, operand_type: ScalarType) -> Syntax {
        use Syntax::{Call, Operator};

        let is_wgsl = self == Self::Wgsl;
        let is_float = operand_type == ScalarType::Float;
        let is_bool = operand_type == ScalarType::Bool;
        let is_unsigned = operand_type == ScalarType::Uint;
        let select_by_sign = |unsigned, signed| if operand_type == ScalarType::Int { signed } else { unsigned };
        match op {
            MathOp::Add => Operator("+"),
            MathOp::Sub | MathOp::Neg => Operator("-"),
            MathOp::Mul => Operator("*"),
            MathOp::Div if is_wgsl || is_float => Operator("/"),
            MathOp::Div => Call(select_by_sign("divide_unsigned", "divide_signed")),
            MathOp::Rem if is_wgsl => Operator("%"),
            MathOp::Rem if is_float => Call("remainder_float"),
            MathOp::Rem => Call(select_by_sign("remainder_unsigned", "remainder_signed")),

            MathOp::Less => Operator("<"),
            MathOp::LessEqual => Operator("<="),
            MathOp::Equal => Operator("=="),
            MathOp::Select if is_wgsl => Syntax::SelectCall,
            MathOp::Select => Syntax::Ternary,

            MathOp::And if is_bool && !is_wgsl => Operator("&&"),
            MathOp::And => Operator("&"),
            MathOp::Or if is_bool && !is_wgsl => Operator("||"),
            MathOp::Or => Operator("|"),
            MathOp::Xor => Operator("^"),
            MathOp::Not if is_bool => Operator("!"),
            MathOp::Not => Operator("~"),
            MathOp::ShiftLeft if is_wgsl || is_unsigned => Operator("<<"),
            MathOp::ShiftLeft => Call("shift_left_signed"),
            MathOp::ShiftRight if is_wgsl || is_unsigned => Operator(">>"),
            MathOp::ShiftRight => Call("shift_right_signed"),
            MathOp::CountOnes if is_wgsl => Call("countOneBits"),
            MathOp::CountOnes => Call(select_by_sign("count_ones", "count_ones_signed")),
            MathOp::ReverseBits if is_wgsl => Call("reverseBits"),
            MathOp::ReverseBits => Call(select_by_sign("reverse_bits", "reverse_bits_signed")),
            MathOp::LeadingBit if is_wgsl => Call("firstLeadingBit"),
            MathOp::LeadingBit => Call(select_by_sign("leading_bit", "leading_bit_signed")),

            MathOp::Convert(ScalarType::Int) if is_float && !is_wgsl => Call("to_int"),
            MathOp::Convert(ScalarType::Uint) if is_float && !is_wgsl => Call("to_uint"),
            MathOp::Convert(result_type) => Call(self.get_scalar_type(result_type)),
            MathOp::Bitcast(result_type) => Call(self.get_bitcast_function(operand_type, result_type)),
            MathOp::RoundToF32 => Call(self.get_scalar_type(ScalarType::Float)),

            MathOp::Min => Call("min"),
            MathOp::Max => Call("max"),
            MathOp::Abs => Call("abs"),
            // HLSL's `sign` returns an integer.
            MathOp::Sign if is_float => Call(self.select_text("sign", "sign", "(float)sign")),
            MathOp::Sign => Call("sign"),
            MathOp::Floor => Call("floor"),
            MathOp::Ceil => Call("ceil"),
            MathOp::Round => Call(self.select_text("round", "roundEven", "round")),
            MathOp::Trunc => Call("trunc"),
            MathOp::Fract => Call(self.select_text("fract", "fract", "frac")),

            MathOp::Sqrt => Call("sqrt"),
            MathOp::InverseSqrt => Call(self.select_text("inverseSqrt", "inversesqrt", "rsqrt")),
            MathOp::Exp => Call("exp"),
            MathOp::Exp2 => Call("exp2"),
            MathOp::Log => Call("log"),
            MathOp::Log2 => Call("log2"),
            MathOp::Pow => Call("pow"),
            MathOp::FastSin if is_wgsl => Call("fast_sin"),
            MathOp::FastCos if is_wgsl => Call("fast_cos"),
            MathOp::Sin | MathOp::FastSin => Call("sin"),
            MathOp::Cos | MathOp::FastCos => Call("cos"),
            MathOp::Tan => Call("tan"),
            MathOp::Asin => Call("asin"),
            MathOp::Acos => Call("acos"),
            MathOp::Atan => Call("atan"),
            MathOp::Atan2 => Call(self.select_text("atan2", "atan", "atan2")),

            MathOp::NanToZero => Call("nan_to_zero"),
            MathOp::Barrier => Call("barrier"),
        }
    }

    fn get_bitcast_function(self, operand_type: ScalarType, result_type: ScalarType) -> &'static str {
        match (operand_type, result_type) {
            (ScalarType::Int, ScalarType::Float) => self.select_text("bitcast<f32>", "intBitsToFloat", "asfloat"),
            (_, ScalarType::Float) => self.select_text("bitcast<f32>", "uintBitsToFloat", "asfloat"),
            (ScalarType::Float, ScalarType::Int) => self.select_text("bitcast<i32>", "floatBitsToInt", "asint"),
            (ScalarType::Float, _) => self.select_text("bitcast<u32>", "floatBitsToUint", "asuint"),
            // A conversion between integer types keeps the bits.
            _ => self.get_scalar_type(result_type),
        }
    }
}
