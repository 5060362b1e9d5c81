//! The layout of a pass's uniform buffer.

use serde::{Deserialize, Serialize};

use crate::ids::Register;
use crate::scalar_type::ScalarType;

/// Where a pass expects each of its uniforms. All offsets are in bytes from the start of the block.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UniformBlock {
    /// The size of the block in bytes, a multiple of 16.
    pub size: u32,
    /// The offset of a `vec2f` that holds the bottom left corner of the viewport, in pixels from the top left of the
    /// attachment. It is 0 for a pass that writes one of the plan's textures.
    pub origin_offset: u32,
    /// The offset of a `vec2f` that holds the width and height that the pass writes.
    pub extent_offset: u32,
    /// The values that come from the per-frame program.
    pub fields: Vec<UniformField>,
}

/// One 32-bit value in a [`UniformBlock`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct UniformField {
    /// Its offset in bytes.
    pub offset: u32,
    /// The type that encodes it, through [`ScalarType::encode_bits`].
    #[serde(rename = "type")]
    pub scalar_type: ScalarType,
    /// The register that holds its value.
    pub register: Register,
}
