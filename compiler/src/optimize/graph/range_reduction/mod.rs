//! Range reduction: keeps the part of a position that grows with the time on the CPU, in f64, so that `sin(t + 15 x)`
//! and a scrolling pattern are as exact after a month as at the start.
//!
//! Each value that grows is split into a small varying residual and a per-frame offset. Linear operations apply to both
//! parts. A periodic function takes only the offset's remainder, a floor passes its integer part on, and in a
//! difference the offsets cancel on the CPU. While the time is small, every offset is 0 and no result changes.

mod reducer;
mod split_value;

use self::reducer::{Reducer, find_growing_values};
use crate::ir::{Dependencies, Ir, Roots};

/// Rewrites the operations that consume a value that grows with the time. `params` holds the value of each slot.
pub(crate) fn reduce_ranges(ir: &mut Ir, roots: &mut Roots, params: &[f64]) {
    if !roots.has_dependency(ir, Dependencies::TIME) {
        return;
    }
    let live_values = roots.collect_live_values(ir);
    let growing_values = find_growing_values(ir, &live_values);
    let shader_values = live_values.iter().filter(|&&id| !ir.is_per_frame(id));
    let mut shader_operands = shader_values.flat_map(|&id| &ir[id].operands);
    if !shader_operands.any(|&operand| growing_values.contains(operand)) {
        return;
    }
    let mut reducer = Reducer::new(ir, &live_values, growing_values, params);
    ir.rewrite_values(&live_values, roots.iter_mut(), |ir, id, operands| reducer.reduce_value(ir, id, operands));
}
