//! The definitions of the functions that a dialect lacks.
//!
//! Constants without a prefix are valid as both GLSL and HLSL. Their variables end in `_`, because Godot rejects a
//! local variable that shadows a uniform, and no uniform has such a name.

use effuse_plan::{MathOp, ScalarType};

use super::Dialect;

/// Tests the bits, because a shader compiler may assume that `x != x` is false.
const WGSL_NAN_TO_ZERO: &str =
    "fn nan_to_zero(x: f32) -> f32 { return select(x, 0.0, (bitcast<u32>(x) & 0x7fffffffu) > 0x7f800000u); }\n";
const HLSL_NAN_TO_ZERO: &str =
    "float nan_to_zero(float x_) { return (asuint(x_) & 0x7fffffffu) > 0x7f800000u ? 0.0 : x_; }\n";
const GLSL_NAN_TO_ZERO: &str = "float nan_to_zero(float x_) { return isnan(x_) ? 0.0 : x_; }\n";

/// A minimax polynomial with an error below 7e-7, scaled so that its magnitude never exceeds 1.
///
/// `to_turns` subtracts full periods in three parts (Cody and Waite), of which the first two are exact up to 1e7.
const WGSL_FAST_SINES: &str = "\
fn sin_of_turns(turns: f32) -> f32 {
    let t = turns - round(turns);
    let s = t * t;
    return t * (0.25 - s) * ((25.13272 - 64.834656 * s) + s * s * (67.04387 + s * (12.233302 * s - 38.123184)));
}
fn to_turns(x: f32) -> f32 {
    let n = round(x * 0.15915494);
    return (((x - n * 6.0) - n * 0.28125) - n * 0.0019353072) * 0.15915494;
}
fn fast_sin(x: f32) -> f32 { return sin_of_turns(to_turns(x)); }
fn fast_cos(x: f32) -> f32 { return sin_of_turns(to_turns(x) + 0.25); }
";

const WGSL_BARRIER: &str = "fn barrier(x: f32, zero: u32) -> f32 { return bitcast<f32>(bitcast<u32>(x) ^ zero); }\n";

const BIT_FUNCTIONS: &str = "\
uint count_ones(uint x_) { uint n_ = 0u; for (; x_ != 0u; x_ >>= 1u) { n_ += x_ & 1u; } return n_; }
uint leading_bit(uint x_) { uint n_ = 0u; for (; x_ != 0u; x_ >>= 1u) { n_ += 1u; } return n_ - 1u; }
uint reverse_bits(uint x_) {
    uint r_ = 0u;
    for (uint i_ = 0u; i_ < 32u; i_++) { r_ = (r_ << 1u) | ((x_ >> i_) & 1u); }
    return r_;
}
int count_ones_signed(int x_) { return int(count_ones(uint(x_))); }
int leading_bit_signed(int x_) { return int(leading_bit(uint(x_ < 0 ? ~x_ : x_))); }
int reverse_bits_signed(int x_) { return int(reverse_bits(uint(x_))); }
";

/// WGSL defines the results for a divisor of 0 and for a negative remainder. GLSL and HLSL do not.
const INTEGER_DIVISIONS: &str = "\
uint divide_unsigned(uint a_, uint b_) { return a_ / max(b_, 1u); }
uint remainder_unsigned(uint a_, uint b_) { return a_ % max(b_, 1u); }
int divide_signed(int a_, int b_) { return a_ / (b_ == 0 ? 1 : b_); }
int remainder_signed(int a_, int b_) { return b_ == 0 ? 0 : a_ - b_ * (a_ / b_); }
";

/// Godot shifts an `int` only by an `int`.
const SIGNED_SHIFTS: &str = "\
int shift_left_signed(int a_, uint b_) { return a_ << int(b_ & 31u); }
int shift_right_signed(int a_, uint b_) { return a_ >> int(b_ & 31u); }
";

const FLOAT_REMAINDER: &str = "float remainder_float(float a_, float b_) { return a_ - b_ * trunc(a_ / b_); }\n";

/// WGSL saturates a float that is out of range. The bounds are the extreme floats that the integer type represents.
const FLOAT_TO_INT: &str = "int to_int(float x_) { return int(clamp(x_, -2147483648.0, 2147483520.0)); }\n";
const FLOAT_TO_UINT: &str = "uint to_uint(float x_) { return uint(clamp(x_, 0.0, 4294967040.0)); }\n";

impl Dialect {
    /// Returns the definition of the function that [`Dialect::get_syntax`] calls for `op`, unless it is built in.
    pub fn find_helper(self, op: MathOp, operand_type: ScalarType) -> Option<&'static str> {
        let is_wgsl = self == Self::Wgsl;
        match (op, operand_type) {
            (MathOp::NanToZero, _) => Some(self.select_text(WGSL_NAN_TO_ZERO, GLSL_NAN_TO_ZERO, HLSL_NAN_TO_ZERO)),
            (MathOp::FastSin | MathOp::FastCos, _) if is_wgsl => Some(WGSL_FAST_SINES),
            // Only plans have barriers, and a plan's shaders are WGSL.
            (MathOp::Barrier, _) => Some(WGSL_BARRIER),
            _ if is_wgsl => None,
            (MathOp::CountOnes | MathOp::ReverseBits | MathOp::LeadingBit, _) => Some(BIT_FUNCTIONS),
            (MathOp::Div | MathOp::Rem, ScalarType::Int | ScalarType::Uint) => Some(INTEGER_DIVISIONS),
            (MathOp::ShiftLeft | MathOp::ShiftRight, ScalarType::Int) => Some(SIGNED_SHIFTS),
            (MathOp::Rem, _) => Some(FLOAT_REMAINDER),
            (MathOp::Convert(ScalarType::Int), ScalarType::Float) => Some(FLOAT_TO_INT),
            (MathOp::Convert(ScalarType::Uint), ScalarType::Float) => Some(FLOAT_TO_UINT),
            _ => None,
        }
    }
}
