//! The pure scalar operations, and their reference semantics for constant folding and the per-frame program.

use crate::named_enum::define_named_enum;
use crate::scalar_type::ScalarType;

/// WGSL converts a float that is out of range to the greatest integer that both types represent.
const MAX_I32_IN_F32: i32 = 2_147_483_520;
const MAX_U32_IN_F32: u32 = 4_294_967_040;

define_named_enum! {
    /// An operation on scalars, with WGSL's semantics. Its operands are called `a`, `b` and `c`.
    pub enum MathOp {
        /// `a + b`.
        Add = "add",
        /// `a - b`.
        Sub = "sub",
        /// `a * b`.
        Mul = "mul",
        /// `a / b`. An integer divided by 0 is itself.
        Div = "div",
        /// `a % b`, with the sign of `a`. The remainder of an integer division by 0 is 0.
        Rem = "rem",
        /// `-a`.
        Neg = "neg",
        /// The lesser operand, ignoring a NaN.
        Min = "min",
        /// The greater operand, ignoring a NaN.
        Max = "max",
        /// `|a|`.
        Abs = "abs",
        /// -1, 0 or 1. The sign of NaN is 0.
        Sign = "sign",
        /// Rounds toward negative infinity.
        Floor = "floor",
        /// Rounds toward positive infinity.
        Ceil = "ceil",
        /// Rounds to the nearest integer, with ties to even.
        Round = "round",
        /// Rounds toward 0.
        Trunc = "trunc",
        /// `a - floor(a)`.
        Fract = "fract",
        /// The square root.
        Sqrt = "sqrt",
        /// `1 / sqrt(a)`.
        InverseSqrt = "inverse_sqrt",
        /// e to the power `a`.
        Exp = "exp",
        /// 2 to the power `a`.
        Exp2 = "exp2",
        /// The natural logarithm.
        Log = "log",
        /// The base-2 logarithm.
        Log2 = "log2",
        /// `a` to the power `b`.
        Pow = "pow",
        /// The sine.
        Sin = "sin",
        /// The cosine.
        Cos = "cos",
        /// The sine within 1e-6, by a polynomial that is faster than a software adapter's `sin`.
        FastSin = "fast_sin",
        /// The cosine, computed like `FastSin`.
        FastCos = "fast_cos",
        /// The tangent.
        Tan = "tan",
        /// The inverse sine.
        Asin = "asin",
        /// The inverse cosine.
        Acos = "acos",
        /// The inverse tangent.
        Atan = "atan",
        /// The angle of the point (`b`, `a`).
        Atan2 = "atan2",
        /// `a < b`.
        Less = "less",
        /// `a <= b`.
        LessEqual = "less_equal",
        /// `a == b`.
        Equal = "equal",
        /// `a & b`, of integers or booleans.
        And = "and",
        /// `a | b`, of integers or booleans.
        Or = "or",
        /// `a ^ b`.
        Xor = "xor",
        /// `~a` of an integer, or `!a` of a boolean.
        Not = "not",
        /// `a << (b & 31)`.
        ShiftLeft = "shift_left",
        /// `a >> (b & 31)`, which extends the sign of a signed integer.
        ShiftRight = "shift_right",
        /// `countOneBits(a)`.
        CountOnes = "count_ones",
        /// `reverseBits(a)`.
        ReverseBits = "reverse_bits",
        /// `firstLeadingBit(a)`.
        LeadingBit = "leading_bit",
        /// `b` if `a` is true, and otherwise `c`.
        Select = "select",
        /// Converts the value to this type.
        Convert(ScalarType) = "convert",
        /// Reinterprets the bits as this type.
        Bitcast(ScalarType) = "bitcast",
        /// Replaces NaN with 0.
        NanToZero = "nan_to_zero",
        /// Rounds a value that the CPU holds as an `f64` to the nearest `f32`.
        RoundToF32 = "round_to_f32",
        /// `a`, hidden from the driver's optimizer by combining it with `b`, a `u32` uniform that is 0.
        Barrier = "barrier",
    }
}

impl MathOp {
    /// Every operation, with each type that a conversion or a bitcast can produce.
    #[rustfmt::skip]
    pub const ALL: [Self; 54] = {
        use MathOp::*;
        use ScalarType::{Bool, Float, Int, Uint};
        [
            Add, Sub, Mul, Div, Rem, Neg, Min, Max, Abs, Sign, Floor, Ceil, Round, Trunc, Fract, Sqrt, InverseSqrt,
            Exp, Exp2, Log, Log2, Pow, Sin, Cos, FastSin, FastCos, Tan, Asin, Acos, Atan, Atan2, Less, LessEqual,
            Equal, And, Or, Xor, Not, ShiftLeft, ShiftRight, CountOnes, ReverseBits, LeadingBit, Select,
            Convert(Float), Convert(Int), Convert(Uint), Convert(Bool), Bitcast(Float), Bitcast(Int), Bitcast(Uint),
            NanToZero, RoundToF32, Barrier,
        ]
    };

    /// Returns how many operands the operation takes.
    pub fn get_operand_count(self) -> usize {
        use MathOp::*;
        match self {
            Select => 3,
            Add | Sub | Mul | Div | Rem | Min | Max | Pow | Atan2 | Less | LessEqual | Equal | And | Or | Xor
            | ShiftLeft | ShiftRight | Barrier => 2,
            _ => 1,
        }
    }

    /// Returns the type of the result. For `Select`, `operand_type` is the type of `b` and `c`.
    #[inline]
    pub fn get_result_type(self, operand_type: ScalarType) -> ScalarType {
        match self {
            Self::Less | Self::LessEqual | Self::Equal => ScalarType::Bool,
            Self::Convert(result_type) | Self::Bitcast(result_type) => result_type,
            _ => operand_type,
        }
    }

    /// Returns whether `a` and `b` can be exchanged.
    #[inline]
    pub fn is_commutative(self) -> bool {
        matches!(self, Self::Add | Self::Mul | Self::Min | Self::Max | Self::Equal | Self::And | Self::Or | Self::Xor)
    }

    /// Returns whether the operation rounds a float to an integral value.
    #[inline]
    pub fn is_rounding(self) -> bool {
        matches!(self, Self::Floor | Self::Ceil | Self::Round | Self::Trunc)
    }

    /// Returns whether a change in the last bit of a float operand can make the result jump.
    pub fn is_discontinuous(self) -> bool {
        let is_comparison = matches!(self, Self::Less | Self::LessEqual | Self::Equal);
        let is_integer_conversion = matches!(self, Self::Convert(ScalarType::Int | ScalarType::Uint));
        self.is_rounding() || is_comparison || is_integer_conversion || matches!(self, Self::Fract | Self::Rem)
    }

    /// Applies the operation to operands of `operand_type`, ignoring those that it does not take.
    ///
    /// Integer results are exact, and float results have the precision of an `f64`.
    #[inline]
    pub fn evaluate(self, operand_type: ScalarType, [a, b, c]: [f64; 3]) -> f64 {
        match (self, operand_type) {
            (Self::Select, _) if a != 0.0 => b,
            (Self::Select, _) => c,
            (Self::Less, _) => f64::from(a < b),
            (Self::LessEqual, _) => f64::from(a <= b),
            (Self::Equal, _) => f64::from(a == b),
            (Self::Min, _) => a.min(b),
            (Self::Max, _) => a.max(b),
            (Self::Sign, _) => f64::from(a > 0.0) - f64::from(a < 0.0),
            (Self::Not, ScalarType::Bool) => 1.0 - a,
            (Self::Convert(ScalarType::Bool), _) => f64::from(a != 0.0),
            (Self::Convert(ScalarType::Int), ScalarType::Float) => f64::from((a as i32).min(MAX_I32_IN_F32)),
            (Self::Convert(ScalarType::Uint), ScalarType::Float) => f64::from((a as u32).min(MAX_U32_IN_F32)),
            (Self::Convert(ScalarType::Float), ScalarType::Float) => a,
            (Self::Convert(ScalarType::Float) | Self::RoundToF32, _) => f64::from(a as f32),
            (Self::Convert(result_type) | Self::Bitcast(result_type), _) => {
                result_type.decode_bits(operand_type.encode_bits(a))
            }
            (_, ScalarType::Float) => self.evaluate_float(a, b),
            _ => operand_type.decode_bits(self.evaluate_integer(a as i64, b as i64) as u32),
        }
    }

    #[inline]
    fn evaluate_float(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::Div => a / b,
            Self::Rem => a % b,
            Self::Neg => -a,
            Self::Abs => a.abs(),
            Self::Floor => a.floor(),
            Self::Ceil => a.ceil(),
            Self::Round => a.round_ties_even(),
            Self::Trunc => a.trunc(),
            Self::Fract => a - a.floor(),
            Self::Sqrt => a.sqrt(),
            Self::InverseSqrt => a.sqrt().recip(),
            Self::Exp => a.exp(),
            Self::Exp2 => a.exp2(),
            Self::Log => a.ln(),
            Self::Log2 => a.log2(),
            Self::Pow => a.powf(b),
            Self::Sin | Self::FastSin => a.sin(),
            Self::Cos | Self::FastCos => a.cos(),
            Self::Tan => a.tan(),
            Self::Asin => a.asin(),
            Self::Acos => a.acos(),
            Self::Atan => a.atan(),
            Self::Atan2 => a.atan2(b),
            Self::NanToZero if a.is_nan() => 0.0,
            _ => a,
        }
    }

    /// Only the low 32 bits of the result are significant. It wraps, so that no operand value causes a panic.
    fn evaluate_integer(self, a: i64, b: i64) -> i64 {
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::Div => a.checked_div(b).unwrap_or(a),
            Self::Rem => a.checked_rem(b).unwrap_or(0),
            Self::Neg => a.wrapping_neg(),
            Self::Abs => a.wrapping_abs(),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Not => !a,
            Self::ShiftLeft => a << (b & 31),
            Self::ShiftRight => a >> (b & 31),
            Self::CountOnes => (a as u32).count_ones().into(),
            Self::ReverseBits => (a as u32).reverse_bits().into(),
            Self::LeadingBit => a.max(!a).checked_ilog2().map_or(-1, i64::from),
            _ => a,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edge_cases_follow_wgsl() {
        use ScalarType::{Bool, Float, Int, Uint};
        let min_int = f64::from(i32::MIN);
        let max_uint = f64::from(u32::MAX);
        let cases = [
            (MathOp::Div, Int, [7.0, 0.0], 7.0),
            (MathOp::Div, Int, [min_int, -1.0], min_int),
            (MathOp::Rem, Int, [7.0, 0.0], 0.0),
            (MathOp::Rem, Float, [-7.5, 2.0], -1.5),
            (MathOp::Sub, Uint, [0.0, 1.0], max_uint),
            (MathOp::Round, Float, [2.5, 0.0], 2.0),
            (MathOp::Sign, Float, [f64::NAN, 0.0], 0.0),
            (MathOp::Min, Float, [f64::NAN, 3.0], 3.0),
            (MathOp::Not, Bool, [1.0, 0.0], 0.0),
            (MathOp::ShiftRight, Int, [-8.0, 33.0], -4.0),
            (MathOp::LeadingBit, Int, [-1.0, 0.0], -1.0),
            (MathOp::Convert(Int), Float, [1e20, 0.0], 2_147_483_520.0),
            (MathOp::Convert(Uint), Int, [-1.0, 0.0], max_uint),
            (MathOp::Bitcast(Uint), Float, [1.0, 0.0], f64::from(0x3f80_0000)),
        ];
        for (op, operand_type, [a, b], expected) in cases {
            assert_eq!(op.evaluate(operand_type, [a, b, 0.0]), expected, "{op}({a}, {b}) of {operand_type}");
        }
    }

    #[test]
    fn operands_beyond_the_operand_count_are_ignored() {
        for op in MathOp::ALL {
            for operand_type in [ScalarType::Float, ScalarType::Int] {
                let operands = [1.0, 5.0, 9.0];
                let mut changed_operands = operands;
                changed_operands[op.get_operand_count()..].fill(f64::MAX);
                assert_eq!(op.evaluate(operand_type, changed_operands), op.evaluate(operand_type, operands), "{op}");
            }
        }
    }
}
