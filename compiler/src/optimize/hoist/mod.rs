//! The transforms that move work out of one pass, into a hoisted pass that has fewer pixels or runs less often.
//!
//! | Transform | Evaluates a value once for each |
//! |---|---|
//! | [`tiles`] | tile, to prove that the value is constant there |
//! | [`time_invariant`] | change of its inputs |
//! | [`cell_tables`] | cell of a grid |
//! | [`axis_tables`] | column or row |
//!
//! [`min_cut`] chooses which values to store, [`atlas`] packs tables into one texture, and [`pass_barriers`] keeps the
//! passes from disagreeing on a value that both compute.

mod atlas;
mod axis_tables;
mod cell_keys;
mod cell_tables;
mod hoister;
mod max_flow;
mod min_cut;
mod pass_barriers;
mod table;
mod tiles;
mod time_invariant;

use self::hoister::Hoister;
use crate::ir::{Dependencies, Ir, NodeError};
use crate::options::{Options, Transform};
use crate::schedule::PassDescriptor;

/// The maximum number of textures that hoisting adds to a pass: a tile mask, two caches and three atlases.
const MAX_ADDED_TEXTURE_COUNT: usize = 6;

/// Optimizes those of `passes` that have the frame's size, and returns all, each after the passes hoisted out of it.
///
/// `params` holds the current value of each slot. It guides the choices, and no image depends on its staying the same.
pub(crate) fn optimize_passes(
    ir: &mut Ir,
    passes: Vec<PassDescriptor>,
    options: &Options,
    params: &[f64],
) -> Result<Vec<PassDescriptor>, NodeError> {
    let frame_size = ir.build_frame_size();
    let mut optimized_passes = Vec::with_capacity(passes.len());
    for pass in passes {
        if options.optimize && pass.size == frame_size && has_free_bindings(ir, &pass, options) {
            optimize_pass(Hoister::new(ir, pass, &mut optimized_passes, options, params), options)?;
        } else {
            optimized_passes.push(pass);
        }
    }
    Ok(optimized_passes)
}

/// Returns whether `pass` stays within the device's texture limit, whatever is hoisted out of it.
fn has_free_bindings(ir: &Ir, pass: &PassDescriptor, options: &Options) -> bool {
    let is_leaf = |id| ir[id].op.is_texture() || !ir[id].dependencies.intersects(Dependencies::TEXTURE);
    let values = ir.collect_post_order(&pass.collect_operands(), is_leaf);
    let texture_count = values.into_iter().filter(|&id| ir[id].op.is_texture()).count();
    texture_count + MAX_ADDED_TEXTURE_COUNT <= options.advanced.device.max_texture_count
}

fn optimize_pass(mut hoister: Hoister, options: &Options) -> Result<(), NodeError> {
    let is_full_screen = hoister.pass.find_scene(hoister.ir).is_none();
    // Tiles come first, since no interval is known for a value that is read from a texture.
    if is_full_screen && options.is_enabled(Transform::Tiles) {
        tiles::add_tile_fast_path(&mut hoister);
        hoister.verify_pass(Transform::Tiles)?;
    }
    if is_full_screen && options.is_enabled(Transform::TimeInvariantCaching) {
        time_invariant::cache_time_invariant_values(&mut hoister);
        hoister.verify_pass(Transform::TimeInvariantCaching)?;
    }
    let pass_without_tables = hoister.pass.clone();
    if options.is_enabled(Transform::CellTables) {
        cell_tables::add_cell_tables(&mut hoister);
        hoister.verify_pass(Transform::CellTables)?;
    }
    if is_full_screen && options.is_enabled(Transform::AxisTables) {
        axis_tables::add_axis_tables(&mut hoister);
        hoister.verify_pass(Transform::AxisTables)?;
    }
    hoister.finish_pass(pass_without_tables);
    Ok(())
}
