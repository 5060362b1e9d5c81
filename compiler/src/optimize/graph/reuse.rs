//! Makes the output read a value that a buffer or a feedback texture stores exactly, in place of computing it again.

use effuse_plan::MathOp;
use rustc_hash::FxHashMap;

use crate::analysis::cost::CostModel;
use crate::ir::{Dependencies, Ir, Op, Precision, Roots, ValueId};

/// An intermediate is reused only if computing it costs more than this many loads.
const MIN_COST_IN_LOADS: u32 = 2;

/// One channel of an intermediate.
#[derive(Clone, Copy)]
struct StoredChannel {
    intermediate: ValueId,
    channel: usize,
}

/// Rewrites the output of `roots`. The other passes are left as they are.
pub(crate) fn reuse_stored_values(ir: &mut Ir, roots: &mut Roots, costs: CostModel) {
    let frame_size = ir.build_frame_size();
    let pixel = ir.build_pixel_position();
    let stored_values = find_stored_values(ir, roots, frame_size, costs);
    // Quads reach past the edge of the frame, where nothing is stored.
    let uses_quad = roots.output.iter().any(|&channel| ir[channel].dependencies.intersects(Dependencies::QUAD));
    if stored_values.is_empty() || uses_quad {
        return;
    }
    let mut values = ir.collect_pass_values(&roots.output);
    values.retain(|&id| !ir[id].op.is_texture());
    ir.rewrite_values(&values, &mut roots.output, |ir, id, _| {
        let stored = stored_values.get(&id)?;
        Some(ir.build_texture_read(Op::Fetch, stored.intermediate, pixel)[stored.channel])
    });
}

/// Returns each varying value that an expensive, full-precision intermediate of `frame_size` holds.
fn find_stored_values(
    ir: &Ir,
    roots: &Roots,
    frame_size: [ValueId; 2],
    costs: CostModel,
) -> FxHashMap<ValueId, StoredChannel> {
    let mut stored_values = FxHashMap::default();
    for intermediate in roots.collect_live_values(ir) {
        let (Op::Intermediate(storage), Some(image)) = (ir[intermediate].op, ir.match_image(intermediate)) else {
            continue;
        };
        let is_exact = storage.precision == Precision::Full && image.size == frame_size;
        if !is_exact || costs.estimate_pass_cost(ir, &image.channels) <= MIN_COST_IN_LOADS * costs.load_cost {
            continue;
        }
        for (channel, &content) in image.channels.iter().enumerate() {
            if !ir.is_per_frame(content) {
                let value = ir.match_unary(content, MathOp::NanToZero).unwrap_or(content);
                stored_values.insert(value, StoredChannel { intermediate, channel });
            }
        }
    }
    stored_values
}
