//! Caches the time-invariant part of an animated pass in textures that are written only when their inputs change.

use super::hoister::{Hoister, Replacements, VALUES_PER_TEXEL};
use super::min_cut::{HoistingCut, find_hoisting_cut};
use super::pass_barriers::insert_pass_barriers;
use crate::ir::{Dependencies, ValueId};
use crate::schedule::PassKind;

/// The maximum number of cached values, which take two textures of the frame's size.
const MAX_VALUE_COUNT: usize = 2 * VALUES_PER_TEXEL;
/// The cost of storing a value is multiplied by each of these in turn, until the cut has few enough values.
const STORAGE_COST_FACTORS: [u32; 3] = [1, 4, 16];

/// Hoists the time-invariant values of a pass that depends on the time, if reading them is cheaper.
pub(super) fn cache_time_invariant_values(hoister: &mut Hoister) {
    if !hoister.has_dependency(Dependencies::TIME) {
        return;
    }
    let Some(cut) = find_cache_cut(hoister) else { return };
    if cut.saved_cost <= estimate_cache_cost(hoister, &cut.stored_values) {
        return;
    }
    let mut cached_values = cut.stored_values;
    let hoisted_results = cached_values.chunks_mut(VALUES_PER_TEXEL).collect();
    insert_pass_barriers(hoister.ir, &mut hoister.results, hoisted_results, Vec::new());
    let replacements = add_cache_passes(hoister, &cached_values);
    hoister.replace_values(&replacements);
}

fn find_cache_cut(hoister: &Hoister) -> Option<HoistingCut> {
    let Hoister { ir, values, results, costs, .. } = hoister;
    // A texture's quads are not those of the output, whose rows are counted from the top.
    let is_movable = |id: ValueId| !ir[id].dependencies.intersects(Dependencies::TIME | Dependencies::QUAD);
    for factor in STORAGE_COST_FACTORS {
        let cut = find_hoisting_cut(ir, values, results, is_movable, costs.stream_cost * factor, *costs)?;
        if cut.stored_values.len() <= MAX_VALUE_COUNT {
            return Some(cut);
        }
    }
    None
}

/// Returns the cost for each pixel of caching `values`.
fn estimate_cache_cost(hoister: &Hoister, values: &[ValueId]) -> u32 {
    let costs = hoister.costs;
    let mut cost = 0;
    for texel_values in values.chunks(VALUES_PER_TEXEL) {
        let channel_count = texel_values.len().next_power_of_two() as u32;
        cost += costs.load_cost + costs.stream_cost * channel_count;
    }
    // An image may be a video or the host's frame. The cache is then written in every frame, which is a pure loss.
    let reads_texture = values.iter().any(|&id| hoister.ir[id].dependencies.intersects(Dependencies::TEXTURE));
    if reads_texture && !hoister.forces_transforms {
        cost += 2 * costs.pass_cost;
    }
    cost
}

/// Adds one pass for every four of `values`, and returns the reads that replace them.
fn add_cache_passes(hoister: &mut Hoister, values: &[ValueId]) -> Replacements {
    let padding = hoister.build_quad_padding();
    let ir = &mut *hoister.ir;
    let frame_size = ir.build_frame_size();
    let pixel = ir.build_pixel_position();

    // The cache's texel (0, 0) holds the pixel at minus `padding`.
    let shifted_pixel = [0, 1].map(|axis| ir.build_sub(pixel[axis], padding[axis]));
    let mut contents = values.to_vec();
    ir.replace_values(&mut contents, &pixel.into_iter().zip(shifted_pixel).collect());
    let mut size = frame_size;
    let mut texel = pixel;
    for axis in [0, 1] {
        let total_padding = ir.build_add(padding[axis], padding[axis]);
        let coordinate = ir.build_add(pixel[axis], padding[axis]);
        size[axis] = ir.build_add(frame_size[axis], total_padding);
        texel[axis] = ir.build_texel_index(coordinate, size[axis]);
    }

    let mut replacements = Replacements::default();
    for (texel_values, channels) in values.chunks(VALUES_PER_TEXEL).zip(contents.chunks(VALUES_PER_TEXEL)) {
        hoister.ir.current_node = hoister.ir[texel_values[0]].node;
        let texture = hoister.add_hoisted_pass(PassKind::TimeInvariant, size, None, channels);
        texture.load_values(hoister.ir, texel, texel_values, &mut replacements);
    }
    replacements
}
