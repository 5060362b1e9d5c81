//! The operands of texture reads.

use effuse_plan::Sampler;

use crate::ir::arena::{Ir, Operands};
use crate::ir::ids::ValueId;
use crate::ir::op::Op;
use crate::ir::value_type::ValueType;

/// `Op::Fetch`, `Op::FetchBilinear` and `Op::LoadTexel`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TexelOperands {
    pub texture: ValueId,
    /// In texels from the bottom left: integers for `Op::LoadTexel`, otherwise floats.
    pub position: [ValueId; 2],
}

impl TexelOperands {
    pub fn decode(op: Op, operands: &[ValueId]) -> Option<Self> {
        match (op, operands) {
            (Op::Fetch | Op::FetchBilinear | Op::LoadTexel, &[texture, x, y]) => {
                Some(Self { texture, position: [x, y] })
            }
            _ => None,
        }
    }
}

/// `Op::Sample`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SampleOperands {
    pub sampler: Sampler,
    pub texture: ValueId,
    pub uv: [ValueId; 2],
    /// The mip level. Without one, it follows from the differences of `uv` across the pixel quad.
    pub level: Option<ValueId>,
    /// A per-frame boolean. While it holds, only the finest mip level is read, so the host binds a faster sampler.
    pub is_magnified: Option<ValueId>,
}

impl SampleOperands {
    pub fn decode(op: Op, operands: &[ValueId]) -> Option<Self> {
        let Op::Sample { sampler, has_level, has_magnification_test } = op else { return None };
        let (&[texture, u, v], optional_operands) = operands.split_first_chunk()?;
        let (level, is_magnified) = match (has_level, has_magnification_test, optional_operands) {
            (false, false, []) => (None, None),
            (true, false, &[level]) => (Some(level), None),
            (false, true, &[is_magnified]) => (None, Some(is_magnified)),
            (true, true, &[level, is_magnified]) => (Some(level), Some(is_magnified)),
            _ => return None,
        };
        Some(Self { sampler, texture, uv: [u, v], level, is_magnified })
    }
}

impl Ir {
    pub fn match_texel_read(&self, id: ValueId) -> Option<TexelOperands> {
        TexelOperands::decode(self[id].op, &self[id].operands)
    }

    /// Builds the four channels of an `Op::Fetch`, `Op::FetchBilinear` or `Op::LoadTexel`.
    pub fn build_texture_read(&mut self, op: Op, texture: ValueId, [x, y]: [ValueId; 2]) -> [ValueId; 4] {
        let read = self.intern_value(op, ValueType::Tuple, &[texture, x, y]);
        self.extract_channels(read)
    }

    /// Builds the four channels of an `Op::LoadBuffer`.
    pub fn build_buffer_read(&mut self, buffer: ValueId, index: ValueId) -> [ValueId; 4] {
        let read = self.intern_value(Op::LoadBuffer, ValueType::Tuple, &[buffer, index]);
        self.extract_channels(read)
    }

    pub fn match_sample(&self, id: ValueId) -> Option<SampleOperands> {
        SampleOperands::decode(self[id].op, &self[id].operands)
    }

    /// Builds the tuple that [`Ir::extract_channels`] takes apart.
    pub fn build_sample(&mut self, sample: SampleOperands) -> ValueId {
        let SampleOperands { sampler, texture, uv: [u, v], level, is_magnified } = sample;
        let mut operands = Operands::from_slice(&[texture, u, v]);
        operands.extend(level);
        operands.extend(is_magnified);
        let op = Op::Sample { sampler, has_level: level.is_some(), has_magnification_test: is_magnified.is_some() };
        self.intern_value(op, ValueType::Tuple, &operands)
    }

    /// Builds the four channels of the texture read `read`.
    pub fn extract_channels(&mut self, read: ValueId) -> [ValueId; 4] {
        std::array::from_fn(|channel| self.build_extract(read, channel, ValueType::Float))
    }

    /// Returns the texture or buffer that `id` reads, if it is a texture read.
    pub fn find_read_texture(&self, id: ValueId) -> Option<ValueId> {
        if self[id].op.is_texture_read() { self[id].operands.first().copied() } else { None }
    }

    /// Returns the operands that a shader evaluates, which are all but [`SampleOperands::is_magnified`].
    pub fn get_shader_operands(&self, id: ValueId) -> &[ValueId] {
        match (self[id].op, &self[id].operands[..]) {
            (Op::Sample { has_magnification_test: true, .. }, [shader_operands @ .., _]) => shader_operands,
            (_, operands) => operands,
        }
    }
}
