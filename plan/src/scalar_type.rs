//! The types of scalars, and their bit representations on the GPU.

use crate::named_enum::define_named_enum;

define_named_enum! {
    /// The type of a scalar. On the CPU every type is held in an `f64`, which represents all 32-bit values exactly.
    pub enum ScalarType {
        /// `f32` on the GPU.
        Float = "float",
        /// `i32`.
        Int = "int",
        /// `u32`.
        Uint = "uint",
        /// 0 or 1. A uniform holds it as a `u32`.
        Bool = "bool",
    }
}

impl ScalarType {
    /// Returns the 32 bits that represent `value` on the GPU.
    #[inline]
    pub fn encode_bits(self, value: f64) -> u32 {
        match self {
            Self::Float => (value as f32).to_bits(),
            _ => value as i64 as u32,
        }
    }

    /// Returns the value that `bits` represent on the GPU.
    pub(crate) fn decode_bits(self, bits: u32) -> f64 {
        match self {
            Self::Float => f32::from_bits(bits).into(),
            Self::Int => bits.cast_signed().into(),
            _ => bits.into(),
        }
    }
}
