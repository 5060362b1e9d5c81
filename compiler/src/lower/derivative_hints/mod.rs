//! Resolves every `Op::Hint`, and gives an explicit mip level to each image read whose position jumps or folds.
//!
//! A difference across the quad is wrong where the quad straddles a jump or a fold: it selects the wrong mip level,
//! and makes an antialiased edge too wide or too narrow. [`continuity`] finds the values where that can happen, and
//! [`differentiator`] applies the chain rule to those alone. [`bilinear`] and [`interior`] answer the other hints.

mod bilinear;
mod continuity;
mod differentiator;
mod interior;

use self::bilinear::build_bilinear_channels;
use self::differentiator::Differentiator;
use self::interior::{InteriorAnalysis, Region};
use crate::ir::{Hint, HintOperands, Ir, NodeError, Op, Roots, TexelOperands, ValueId, check_pass_constraints};
use crate::options::OutputMode;

/// Removes every hint that `roots` depend on. It first rejects a graph that breaks the constraints on passes.
pub(crate) fn resolve_derivative_hints(
    ir: &mut Ir,
    roots: &mut Roots,
    output_mode: OutputMode,
) -> Result<(), NodeError> {
    let mut live_values = roots.collect_live_values(ir);
    // This comes first, because the derivatives that are added below are no error at a vertex, where they are 0.
    check_pass_constraints(ir, &live_values, roots)?;

    if live_values.iter().any(|&id| matches!(ir[id].op, Op::Hint(Hint::FetchBilinear { .. } | Hint::Query { .. }))) {
        resolve_fetches_and_queries(ir, &live_values, roots);
        live_values = roots.collect_live_values(ir);
    }
    if live_values.iter().any(|&id| matches!(ir[id].op, Op::Hint(_) | Op::Sample { .. })) {
        let mut differentiator = Differentiator::new(ir, &live_values, output_mode);
        ir.rewrite_values(&live_values, roots.iter_mut(), |ir, id, operands| {
            Some(differentiator.rewrite_value(ir, id, operands))
        });
    }
    Ok(())
}

/// Resolves the hints whose results may be differentiated in turn.
fn resolve_fetches_and_queries(ir: &mut Ir, live_values: &[ValueId], roots: &mut Roots) {
    let mut shapes = InteriorAnalysis::new(Region::Shape);
    let mut holes = InteriorAnalysis::new(Region::Hole);
    ir.rewrite_values(live_values, roots.iter_mut(), |ir, id, operands| {
        match HintOperands::decode(ir[id].op, operands)? {
            HintOperands::FetchBilinear { texture, position, channel, wrap, is_color } => {
                let channels = build_bilinear_channels(ir, TexelOperands { texture, position }, wrap, is_color);
                Some(channels[usize::from(channel)])
            }
            HintOperands::Query { distance, query, is_hole } => {
                let analysis = if is_hole { &mut holes } else { &mut shapes };
                Some(analysis.answer_query(ir, query, distance))
            }
            _ => None,
        }
    });
}
