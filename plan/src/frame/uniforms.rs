//! The contents of a frame's uniform buffer, which holds one block for each pass.

use std::ops::Range;

use super::routing::PassRoute;
use crate::ids::PassId;
use crate::index::IndexVec;
use crate::pass::Pass;
use crate::plan::Plan;
use crate::program::Registers;

const WORD_BYTES: usize = size_of::<u32>();

#[derive(Debug)]
pub(super) struct UniformBuffer {
    /// The buffer as of the latest frame.
    pub words: Vec<u32>,
    /// The indices in `words` of each pass's block.
    blocks: IndexVec<PassId, Range<usize>>,
}

impl UniformBuffer {
    /// Places the blocks of `plan` at multiples of `alignment` bytes.
    pub fn new(plan: &Plan, alignment: u32) -> Self {
        let mut blocks = IndexVec::default();
        let mut word_count = 0_usize;
        for pass in &plan.passes {
            let start = word_count.next_multiple_of(alignment as usize / WORD_BYTES);
            word_count = start + pass.uniforms.size as usize / WORD_BYTES;
            blocks.push(start..word_count);
        }
        Self { words: vec![0; word_count], blocks }
    }

    /// Returns the offset in bytes of the block of `pass`.
    pub fn get_offset(&self, pass: PassId) -> u32 {
        (self.blocks[pass].start * WORD_BYTES) as u32
    }

    /// Writes the block of one pass, and returns whether it differs from the previous frame's.
    ///
    /// A disabled pass gets an extent of 0, so that enabling or disabling it counts as a change.
    pub fn write_block(&mut self, id: PassId, pass: &Pass, route: &PassRoute, registers: &Registers) -> bool {
        let [x, y] = route.viewport.origin;
        let [_, height] = route.viewport.size;
        let origin = if pass.target.is_none() { [x, y.saturating_add(height)] } else { [0, 0] };
        let extent = if route.is_enabled { route.viewport.size } else { [0, 0] };

        let mut writer = BlockWriter { words: &mut self.words[self.blocks[id].clone()], has_changed: false };
        writer.write_vector(pass.uniforms.origin_offset, origin);
        writer.write_vector(pass.uniforms.extent_offset, extent);
        for field in &pass.uniforms.fields {
            writer.write_word(field.offset, field.scalar_type.encode_bits(registers[field.register]));
        }
        writer.has_changed
    }
}

/// Overwrites the words of one block, and notices whether any of them changes. Offsets are in bytes.
struct BlockWriter<'a> {
    words: &'a mut [u32],
    has_changed: bool,
}

impl BlockWriter<'_> {
    fn write_word(&mut self, offset: u32, bits: u32) {
        let word = &mut self.words[offset as usize / WORD_BYTES];
        self.has_changed |= *word != bits;
        *word = bits;
    }

    /// Writes a `vec2f`.
    fn write_vector(&mut self, offset: u32, [x, y]: [u32; 2]) {
        self.write_word(offset, (x as f32).to_bits());
        self.write_word(offset + WORD_BYTES as u32, (y as f32).to_bits());
    }
}
