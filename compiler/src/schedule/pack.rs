//! Gives each intermediate the smallest texel format that is safe, and turns fetches into texture reads.

use effuse_plan::{MathOp, Sampler, TexelFormat, WrapMode};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::analysis::precision::find_half_safe_intermediates;
use crate::ir::{
    ExtractOperands, ImageOperands, Ir, NodeError, Op, Precision, Roots, SampleOperands, Storage, TexelOperands,
    ValueId, ValueSet,
};
use crate::options::{DeviceProfile, Options, Transform};

const BILINEAR_SAMPLER: Sampler = Sampler { wrap: WrapMode::Clamp, is_nearest: false, uses_mips: false };

/// Replaces each `Op::Intermediate` with an `Op::PackedIntermediate`, and each fetch with loads or a sample.
pub(crate) fn pack_intermediates(ir: &mut Ir, roots: &mut Roots, options: &Options) -> Result<(), NodeError> {
    let live = roots.collect_live_values(ir);
    if !live.iter().any(|&id| ir[id].op.is_fetch()) {
        return Ok(());
    }
    let half_safe_intermediates = if options.is_enabled(Transform::HalfStorage) {
        find_half_safe_intermediates(ir, &live, roots)
    } else {
        ValueSet::default()
    };
    let layout = ChannelLayout::new(ir, &live, roots)?;

    ir.rewrite_values(&live, roots.iter_mut(), |ir, id, operands| match ir[id].op {
        op @ Op::Intermediate(storage) => {
            let image = layout.select_channels(id, ImageOperands::decode(op, operands)?);
            Some(build_packed_intermediate(ir, storage, &image, half_safe_intermediates.contains(id)))
        }
        op => {
            let fetch = ExtractOperands::decode(op, operands)?.tuple;
            lower_fetch(ir, fetch, *layout.texture_channels.get(&id)?, &options.advanced.device)
        }
    });
    Ok(())
}

/// Where the channels that are read are stored.
#[derive(Default)]
struct ChannelLayout {
    /// For each intermediate that is read, the index of the original channel that each channel of its texture holds.
    source_channels: FxHashMap<ValueId, SmallVec<[usize; 4]>>,
    /// For each `Op::Extract` of a fetch, the channel of the texture that holds its value.
    texture_channels: FxHashMap<ValueId, usize>,
}

impl ChannelLayout {
    fn new(ir: &Ir, live: &[ValueId], roots: &Roots) -> Result<Self, NodeError> {
        let mut layout = Self::default();
        for &id in live {
            let Some(extract) = ir.match_extract(id).filter(|extract| ir[extract.tuple].op.is_fetch()) else {
                continue;
            };
            let channel = layout
                .assign_channel(ir, roots, extract)
                .ok_or_else(|| NodeError::from_internal(ir[id].node, "a fetch reads a channel that no pass writes"))?;
            layout.texture_channels.insert(id, channel);
        }
        Ok(layout)
    }

    /// Returns the channel of the texture that `extract` reads. Channels with the same content share one.
    fn assign_channel(&mut self, ir: &Ir, roots: &Roots, extract: ExtractOperands) -> Option<usize> {
        let texture = ir.find_read_texture(extract.tuple)?;
        let intermediate = match ir[texture].op {
            // Meshes are drawn over the background, so all channels of a scene may differ.
            Op::Scene(_) => return Some(extract.index),
            Op::PreviousFrame(feedback) => roots.find_feedback(feedback)?,
            _ => texture,
        };
        let channels = ir.match_image(intermediate)?.channels;
        let content = *channels.get(extract.index)?;
        let sources = self.source_channels.entry(intermediate).or_default();
        if let Some(channel) = sources.iter().position(|&source| channels[source] == content) {
            return Some(channel);
        }
        sources.push(extract.index);
        Some(sources.len() - 1)
    }

    /// Returns `image`, the operands of `intermediate`, with only the channels that are stored.
    fn select_channels(&self, intermediate: ValueId, image: ImageOperands) -> ImageOperands {
        // A texture has at least one channel, even if nothing reads it.
        let sources = self.source_channels.get(&intermediate).map_or(&[0][..], SmallVec::as_slice);
        ImageOperands { size: image.size, channels: sources.iter().map(|&source| image.channels[source]).collect() }
    }
}

fn build_packed_intermediate(ir: &mut Ir, storage: Storage, image: &ImageOperands, is_half_safe: bool) -> ValueId {
    let precision = match storage.precision {
        // The half float format has four channels, so it saves nothing for one or two.
        Precision::Auto if is_half_safe && image.channels.len() > 2 => Precision::Half,
        Precision::Auto => Precision::Full,
        requested => requested,
    };
    let op =
        Op::PackedIntermediate { storage: Storage { precision, ..storage }, requested_precision: storage.precision };
    ir.build_image(op, image)
}

/// Returns the format of a render target after packing. For an `Op::PreviousFrame` it gives only the precision.
pub(super) fn get_texel_format(ir: &Ir, texture: ValueId) -> TexelFormat {
    match ir[texture].op {
        Op::Scene(_) => TexelFormat::Rgba16Float,
        Op::HoistedTexture { is_buffer: true, .. } => TexelFormat::Buffer,
        Op::PackedIntermediate { storage, .. } if storage.precision == Precision::Half => TexelFormat::Rgba16Float,
        Op::PackedIntermediate { storage, .. } if storage.precision == Precision::Byte => TexelFormat::Rgba8Unorm,
        _ => match ir.match_image(texture).map(|image| image.channels.len()) {
            Some(1) => TexelFormat::R32Float,
            Some(2) => TexelFormat::Rg32Float,
            _ => TexelFormat::Rgba32Float,
        },
    }
}

/// Builds the texture reads that give `channel` of `fetch`, an `Op::Fetch` or `Op::FetchBilinear` of a packed texture.
fn lower_fetch(ir: &mut Ir, fetch: ValueId, channel: usize, device: &DeviceProfile) -> Option<ValueId> {
    let TexelOperands { texture, position } = ir.match_texel_read(fetch)?;
    let size = ir.get_texture_size(texture);
    let load_channel = |ir: &mut Ir, position: [ValueId; 2]| {
        let texel = [0, 1].map(|axis| ir.build_texel_index(position[axis], size[axis]));
        ir.build_texture_read(Op::LoadTexel, texture, texel)[channel]
    };
    Some(if ir[fetch].op == Op::Fetch {
        load_channel(ir, position)
    } else if device.filters_floats || !get_texel_format(ir, texture).is_32_bit() {
        build_bilinear_sample(ir, texture, position)[channel]
    } else {
        ir.build_bilinear_interpolation(position, load_channel)
    })
}

/// Builds a read through a sampler at `position`, which is in texels.
fn build_bilinear_sample(ir: &mut Ir, texture: ValueId, position: [ValueId; 2]) -> [ValueId; 4] {
    let size = ir.get_texture_size(texture);
    let capacity = ir.build_texture_capacity(texture);
    let uv = [0, 1].map(|axis| {
        let mut coordinate = position[axis];
        // The sampler clamps to the allocated texture, which may be larger than the part that is written.
        let last_center = ir.build_math_with_constant(MathOp::Sub, size[axis], 0.5);
        if capacity[axis] != size[axis] {
            coordinate = ir.build_math(MathOp::Min, &[coordinate, last_center]);
        }
        let scale = ir.build_reciprocal(capacity[axis]);
        ir.build_mul(coordinate, scale)
    });
    let level = Some(ir.build_float(0.0));
    let sample = ir.build_sample(SampleOperands { sampler: BILINEAR_SAMPLER, texture, uv, level, is_magnified: None });
    ir.extract_channels(sample)
}
