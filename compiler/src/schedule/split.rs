//! Splits a pass that reads more textures than the device allows.
//!
//! The values that depend on only some of the textures are spilled: an earlier pass stores them, four to a texture.

use effuse_plan::ScalarType;
use rustc_hash::FxHashMap;

use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::ir::{Draw, ImageOperands, Ir, NodeError, Op, Roots, SceneOperands, Storage, ValueId, ValueMap, ValueType};
use crate::options::DeviceProfile;

const CHANNEL_COUNT: usize = 4;

/// Adds intermediates until no pass reads more than `device.max_texture_count` textures.
pub(crate) fn split_passes(ir: &mut Ir, roots: &mut Roots, device: &DeviceProfile) -> Result<(), NodeError> {
    let max_texture_count = device.max_texture_count;
    let live = roots.collect_live_values(ir);
    if iter_textures(ir, &live).count() <= max_texture_count {
        return Ok(());
    }
    let mut first_error = None;
    ir.rewrite_values(&live, roots.iter_mut(), |ir, id, operands| {
        split_render_target(ir, id, operands, max_texture_count).unwrap_or_else(|error| {
            first_error.get_or_insert(error);
            None
        })
    });
    if let Some(error) = first_error {
        return Err(error);
    }
    let frame_size = ir.build_frame_size();
    split_pass(ir, frame_size, &mut roots.output, max_texture_count)
}

/// Returns `id` with `operands` after splitting its pass, or `None` if it is not an intermediate.
fn split_render_target(
    ir: &mut Ir,
    id: ValueId,
    operands: &[ValueId],
    max_texture_count: usize,
) -> Result<Option<ValueId>, NodeError> {
    let op = ir[id].op;
    // The values of a mesh depend on its vertices, so they cannot be spilled.
    if let Some(scene) = SceneOperands::decode(op, operands) {
        let draw_values = scene.draws.iter().flat_map(Draw::iter_values);
        let results: Vec<ValueId> = scene.background.into_iter().chain(draw_values).collect();
        if iter_textures(ir, &ir.collect_pass_values(&results)).count() > max_texture_count {
            return Err(create_texture_limit_error(ir, id, max_texture_count));
        }
        return Ok(None);
    }
    let Some(mut image) = ImageOperands::decode(op, operands) else { return Ok(None) };
    split_pass(ir, image.size, &mut image.channels, max_texture_count)?;
    ir.current_node = ir[id].node;
    Ok(Some(ir.build_image(op, &image)))
}

/// Spills values from the pass of `size` that computes `results`, until it is within the limit.
fn split_pass(
    ir: &mut Ir,
    size: [ValueId; 2],
    results: &mut [ValueId],
    max_texture_count: usize,
) -> Result<(), NodeError> {
    loop {
        let values = ir.collect_pass_values(results);
        let textures: Vec<ValueId> = iter_textures(ir, &values).collect();
        if textures.len() <= max_texture_count {
            return Ok(());
        }
        // In depth-first order, neighboring textures tend to feed the same values. A spill must remove at least two.
        let mut candidates = (2..=max_texture_count).rev().map(|count| &textures[..count]);
        let Some(spilled) = candidates.find_map(|selected| find_values_to_spill(ir, &values, results, selected)) else {
            return Err(create_texture_limit_error(ir, results[0], max_texture_count));
        };
        let reloads = spill_values(ir, size, &spilled);
        ir.rewrite_values(&values, results.iter_mut(), |ir, id, _| Some(ir.build_convert_like(*reloads.get(&id)?, id)));
    }
}

/// Stores `values` in new intermediates, and returns the float that reads back each of them.
fn spill_values(ir: &mut Ir, size: [ValueId; 2], values: &[ValueId]) -> FxHashMap<ValueId, ValueId> {
    let pixel = ir.build_pixel_position();
    let mut reloads = FxHashMap::default();
    for group in values.chunks(CHANNEL_COUNT) {
        ir.current_node = ir[group[0]].node;
        let channels = group.iter().map(|&value| ir.build_convert(value, ScalarType::Float)).collect();
        let intermediate = ir.build_image(Op::Intermediate(Storage::SPILL), &ImageOperands { size, channels });
        reloads.extend(group.iter().copied().zip(ir.build_texture_read(Op::Fetch, intermediate, pixel)));
    }
    reloads
}

/// Which textures a value depends on.
#[derive(Clone, Copy, Default)]
struct TextureUse {
    reads_selected: bool,
    reads_others: bool,
}

/// Returns the values to spill so that the pass reads none of `selected_textures`.
///
/// Returns `None` if one of them cannot be stored, or if they would take as many textures as they replace.
fn find_values_to_spill(
    ir: &Ir,
    values: &[ValueId],
    results: &[ValueId],
    selected_textures: &[ValueId],
) -> Option<Vec<ValueId>> {
    let mut uses = ValueMap::<TextureUse>::default();
    // The results, and the operands of each value that has to stay in the pass.
    let mut required = results.to_vec();
    for &id in values {
        let mut texture_use = TextureUse::default();
        if ir[id].op.is_texture() {
            texture_use.reads_selected = selected_textures.contains(&id);
            texture_use.reads_others = !texture_use.reads_selected;
        } else if !ir.is_per_frame(id) {
            for &operand in &ir[id].operands {
                texture_use.reads_selected |= uses[operand].reads_selected;
                texture_use.reads_others |= uses[operand].reads_others;
            }
            if texture_use.reads_others {
                required.extend(&ir[id].operands);
            }
        }
        uses.insert(id, texture_use);
    }

    let mut spilled = required;
    spilled.retain(|&id| uses[id].reads_selected && !uses[id].reads_others);
    spilled.sort();
    spilled.dedup();
    let is_storable = |&id: &ValueId| matches!(ir[id].ty, ValueType::Float | ValueType::Bool) && !ir.is_in_loop(id);
    let is_profitable = spilled.len().div_ceil(CHANNEL_COUNT) < selected_textures.len();
    (is_profitable && spilled.iter().all(is_storable)).then_some(spilled)
}

fn iter_textures(ir: &Ir, values: &[ValueId]) -> impl Iterator<Item = ValueId> {
    values.iter().copied().filter(|&id| ir[id].op.is_texture())
}

fn create_texture_limit_error(ir: &Ir, value: ValueId, max_texture_count: usize) -> NodeError {
    let message = format!("it reads more than the device's limit of {max_texture_count} textures at once");
    let help = match max_texture_count {
        1 => "wgpu cannot bind several textures on this OpenGL driver; use Vulkan, by unsetting WGPU_BACKEND",
        _ => "put a `buffer` after some of the images",
    };
    ir.create_error(value, Diagnostic::new(DiagnosticCode::LimitExceeded, message).with_help(help))
}
