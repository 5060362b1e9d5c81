//! The bilinear reads that a clamping sampler cannot do: those that wrap, and those of colors with straight alpha.

use effuse_plan::{MathOp, WrapMode};

use crate::ir::{Ir, Op, TexelOperands, ValueId};

/// The weight of a transparent texel. It is not 0, so that colors are kept where all four texels are transparent.
const MIN_WEIGHT: f64 = 1e-20;
const ALPHA_CHANNEL: usize = 3;

/// Builds the four channels of `read`, interpolated bilinearly. If `is_color`, the texels are weighted by their alpha.
pub(super) fn build_bilinear_channels(
    ir: &mut Ir,
    read: TexelOperands,
    wrap: WrapMode,
    is_color: bool,
) -> [ValueId; 4] {
    let TexelOperands { texture, position } = read;
    let reader = WrappingReader { texture, wrap };
    if position.iter().all(|&coordinate| ir.is_pixel_center(coordinate)) {
        return reader.build_read(ir, Op::Fetch, position);
    }
    // Within half a texel of an edge, mirroring is the same as clamping.
    if wrap != WrapMode::Repeat && !is_color {
        return reader.build_read(ir, Op::FetchBilinear, position);
    }
    std::array::from_fn(|channel| {
        if is_color && channel != ALPHA_CHANNEL {
            reader.build_weighted_channel(ir, position, channel)
        } else {
            ir.build_bilinear_interpolation(position, |ir, corner| reader.fetch_texel(ir, corner)[channel])
        }
    })
}

#[derive(Clone, Copy)]
struct WrappingReader {
    texture: ValueId,
    wrap: WrapMode,
}

impl WrappingReader {
    /// Builds the read `op` at `position`, wrapped into the texture.
    fn build_read(self, ir: &mut Ir, op: Op, position: [ValueId; 2]) -> [ValueId; 4] {
        let size = ir.get_texture_size(self.texture);
        let wrapped = [0, 1].map(|axis| ir.build_wrapped_coordinate(position[axis], size[axis], self.wrap));
        ir.build_texture_read(op, self.texture, wrapped)
    }

    /// Builds the read of the texel whose lower left corner is `corner`.
    fn fetch_texel(self, ir: &mut Ir, corner: [ValueId; 2]) -> [ValueId; 4] {
        if self.wrap == WrapMode::Clamp {
            return self.build_read(ir, Op::Fetch, corner);
        }
        // On a texel's boundary, a wrapped coordinate could round to either side.
        let center = corner.map(|coordinate| ir.build_math_with_constant(MathOp::Add, coordinate, 0.5));
        self.build_read(ir, Op::Fetch, center)
    }

    fn build_texel_weight(self, ir: &mut Ir, corner: [ValueId; 2]) -> ValueId {
        let alpha = self.fetch_texel(ir, corner)[ALPHA_CHANNEL];
        ir.build_math_with_constant(MathOp::Max, alpha, MIN_WEIGHT)
    }

    /// Interpolates `channel` premultiplied by alpha, and divides the result by the interpolated alpha.
    fn build_weighted_channel(self, ir: &mut Ir, position: [ValueId; 2], channel: usize) -> ValueId {
        let premultiplied = ir.build_bilinear_interpolation(position, |ir, corner| {
            let value = self.fetch_texel(ir, corner)[channel];
            let weight = self.build_texel_weight(ir, corner);
            ir.build_mul(value, weight)
        });
        let total_weight = ir.build_bilinear_interpolation(position, |ir, corner| self.build_texel_weight(ir, corner));
        let divisor = ir.build_math_with_constant(MathOp::Max, total_weight, MIN_WEIGHT);
        let reciprocal = ir.build_reciprocal(divisor);
        ir.build_mul(premultiplied, reciprocal)
    }
}
