//! Computes a filter's input again at each read, where that is cheaper than storing it in an intermediate.

use effuse_plan::MathOp;
use rustc_hash::FxHashMap;

use crate::analysis::cost::CostModel;
use crate::ir::{
    Dependencies, ExtractOperands, ImageOperands, Ir, NodeError, Op, Precision, Roots, ValueId, ValueMap, Variable,
};
use crate::lower::substitute::substitute_positions;

/// With more texel reads for each pixel, the code would grow by more than even a trivial input could save.
const MAX_READ_COUNT: u32 = 64;
const TEXELS_PER_BILINEAR_READ: u32 = 4;

/// Inlines each intermediate of the frame's size and of automatic precision into its reads, if `costs` favor that.
pub(crate) fn recompute_intermediates(ir: &mut Ir, roots: &mut Roots, costs: CostModel) -> Result<(), NodeError> {
    let live_values = roots.collect_live_values(ir);
    let read_counts = count_texel_reads(ir, &live_values);
    if read_counts.is_empty() {
        return Ok(());
    }
    let frame_size = ir.build_frame_size();
    // Keyed by the rebuilt intermediates.
    let mut inlined_images = ValueMap::default();
    let mut first_error = None;
    ir.rewrite_values(&live_values, roots.iter_mut(), |ir, id, operands| {
        let op = ir[id].op;
        if matches!(op, Op::Intermediate(storage) if storage.precision == Precision::Auto) {
            // Its cost includes what has been inlined into it, which keeps a chain of filters linear in size.
            let image = ImageOperands::decode(op, operands)?;
            let intermediate = ir.rebuild_value(id, operands);
            let read_count = read_counts.get(&id).copied().unwrap_or(0);
            if image.size == frame_size && is_recomputation_profitable(ir, &image, read_count, costs) {
                inlined_images.insert(intermediate, image);
            }
            return Some(intermediate);
        }
        let ExtractOperands { tuple: read, index: channel } = ExtractOperands::decode(op, operands)?;
        let texel = ir.match_texel_read(read)?;
        let image = inlined_images.get(texel.texture)?;
        let fetch_texel = |ir: &mut Ir, position| bind_to_texel(ir, image.channels[channel], image.size, position);
        let mut value = match ir[read].op {
            Op::Fetch => fetch_texel(ir, texel.position),
            _ => ir.build_bilinear_interpolation(texel.position, fetch_texel),
        };
        if let Err(error) = substitute_positions(ir, std::slice::from_mut(&mut value)) {
            first_error.get_or_insert(error);
        }
        Some(value)
    });
    first_error.map_or(Ok(()), Err)
}

/// Returns how many texels of each intermediate are read for one pixel of the frame. The counts saturate.
fn count_texel_reads(ir: &Ir, values: &[ValueId]) -> FxHashMap<ValueId, u32> {
    let mut read_counts = FxHashMap::<ValueId, u32>::default();
    for &id in values {
        let Some(read) = ir.match_texel_read(id) else { continue };
        let Op::Intermediate(storage) = ir[read.texture].op else { continue };
        let execution_count = match storage.loop_read_count {
            _ if !ir.is_in_loop(id) => 1,
            Some(declared_count) => declared_count.get(),
            None => u32::MAX,
        };
        let texel_count = if ir[id].op == Op::FetchBilinear { TEXELS_PER_BILINEAR_READ } else { 1 };
        let read_count = read_counts.entry(read.texture).or_default();
        *read_count = read_count.saturating_add(execution_count.saturating_mul(texel_count));
    }
    read_counts
}

/// Compares computing `image` `read_count` times with computing it once in a pass of its own and loading it.
fn is_recomputation_profitable(ir: &Ir, image: &ImageOperands, read_count: u32, costs: CostModel) -> bool {
    let uses_quad = image.channels.iter().any(|&channel| ir[channel].dependencies.intersects(Dependencies::QUAD));
    if uses_quad || read_count > MAX_READ_COUNT {
        return false;
    }
    let added_cost = read_count.saturating_sub(1).saturating_mul(costs.estimate_pass_cost(ir, &image.channels));
    added_cost <= costs.pass_cost + read_count * costs.load_cost
}

/// Binds `content` to the center of the texel that holds `position`, clamped to an image of `size`.
fn bind_to_texel(ir: &mut Ir, content: ValueId, size: [ValueId; 2], position: [ValueId; 2]) -> ValueId {
    let bindings = [0, 1].map(|axis| {
        let corner = ir.build_math(MathOp::Floor, &[position[axis]]);
        let center = ir.build_math_with_constant(MathOp::Add, corner, 0.5);
        let last_center = ir.build_math_with_constant(MathOp::Sub, size[axis], 0.5);
        // Even the pass's own pixel can lie outside, in a quad that crosses the edge of the frame.
        let first_center = ir.build_float(0.5);
        (Variable::PIXEL[axis], ir.build_clamp(center, first_center, last_center))
    });
    ir.bind_variables(content, &bindings)
}
