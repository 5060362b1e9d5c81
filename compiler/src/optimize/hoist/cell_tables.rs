//! Computes the values that depend only on the cell of a grid once for each cell.
//!
//! The CPU computes the range of each key in every frame, by interval arithmetic. In a frame where the tables exceed
//! their capacity or cost too much to fill, a fallback pass without them runs.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use effuse_plan::MathOp;

use super::atlas::add_atlas_pass;
use super::cell_keys::{CellKeys, KeySet, MAX_KEY_COUNT};
use super::hoister::{HoistedTexture, Hoister, Replacements};
use super::min_cut::find_hoisting_cut;
use super::pass_barriers::insert_table_barriers;
use super::table::{Table, TableKey, count_texels, get_value_load_cost};
use crate::analysis::interval::{Interval, IntervalAnalysis, Region};
use crate::assets::Shape;
use crate::ir::{Dependencies, Evaluator, Ir, Op, ValueId, ValueSet, VertexAttribute};
use crate::optimize::frame_bounds::build_pixel_bounds;
use crate::schedule::PassKind;

/// The size of an atlas, in texels of 16 bytes.
const ATLAS_WIDTH: u32 = 512;
const ATLAS_HEIGHT: u32 = 1024;
const MAX_TABLE_COUNT: usize = 48;
/// Beyond this, an f32 cannot add a row's offset to a key exactly.
const MAX_KEY_MAGNITUDE: f64 = 10_000_000.0;
/// The cost of turning one key into a texel coordinate.
const KEY_LOOKUP_COST: u32 = 5;
/// Filling an atlas may cost at most this fraction of what the tables save.
const MAX_FILL_COST_FRACTION: f64 = 0.5;

/// Hoists the profitable tables, and makes the pass conditional on their being usable.
pub(super) fn add_cell_tables(hoister: &mut Hoister) {
    if !hoister.values.iter().any(|&id| matches!(hoister.ir[id].op, Op::Math(op) if op.is_rounding())) {
        return;
    }
    let TableSelection { mut tables, gain, .. } = select_tables(hoister);
    if gain <= hoister.costs.launch_cost {
        return;
    }
    insert_table_barriers(hoister.ir, &mut hoister.results, &mut tables);
    // A key may be a value of another table, whose lookup must be built first.
    tables.sort_by_key(|table| table.iter_keys().map(|key| key.value).max());
    // The time-invariant tables get an atlas of their own, which is not filled again in each frame.
    let (invariant_tables, animated_tables): (Vec<Table>, Vec<Table>) =
        tables.into_iter().partition(|table| is_time_invariant(hoister.ir, table));

    let first_atlas_pass = hoister.earlier_passes.len();
    let mut replacements = Replacements::default();
    let mut condition = hoister.ir.build_bool(true);
    for tables in [invariant_tables, animated_tables].iter().filter(|tables| !tables.is_empty()) {
        let capacity = Some([ATLAS_WIDTH, ATLAS_HEIGHT]);
        let atlas = add_atlas_pass(hoister, PassKind::CellTable, tables, capacity, &mut replacements);
        let is_usable = build_usability_test(hoister, &atlas, tables, gain);
        condition = hoister.ir.build_math(MathOp::And, &[condition, is_usable]);
    }
    for pass in hoister.earlier_passes[first_atlas_pass..].iter_mut().chain([&mut hoister.pass]) {
        pass.condition = Some(condition);
    }
    hoister.replace_values(&replacements);
}

/// The tables that have been chosen so far.
#[derive(Default)]
struct TableSelection {
    tables: Vec<Table>,
    /// The values of all `tables`.
    stored_values: ValueSet,
    /// The cost that they save for each pixel, less that of the lookups.
    gain: u32,
    /// The number of atlas rows that they take, for the current parameters and a typical frame.
    row_count: f64,
}

/// The values to store under one set of keys.
struct TableContent {
    values: Vec<ValueId>,
    gain: u32,
}

/// Chooses tables greedily, each as the minimum cut through what the earlier ones have left.
fn select_tables(hoister: &mut Hoister) -> TableSelection {
    let mut bounds = build_pixel_bounds(hoister.ir).to_vec();
    bounds.extend(build_attribute_bounds(hoister));
    let mut intervals = IntervalAnalysis::new(bounds, Region::Frame);
    let cell_keys = CellKeys::analyze(hoister.ir, &hoister.values);
    let mut selection = TableSelection::default();
    for keys in find_candidate_keys(hoister, &cell_keys) {
        let Some(content) = find_table_content(hoister, &keys, &cell_keys, &selection) else { continue };
        let mut table_keys = keys.iter().map(|&key| build_table_key(hoister.ir, key, &mut intervals));
        let column_key = table_keys.next().expect("a key set has one or two keys");
        let table = Table { column_key, row_key: table_keys.next(), values: content.values };
        // A grid that is too fine is left out, since it would make the fallback run in place of the other tables.
        let [column_count, row_count] = estimate_table_size(hoister, &table);
        if column_count <= ATLAS_WIDTH.into() && selection.row_count + row_count <= ATLAS_HEIGHT.into() {
            selection.gain += content.gain;
            selection.row_count += row_count;
            for &value in &table.values {
                selection.stored_values.insert(value);
            }
            selection.tables.push(table);
        }
    }
    selection
}

/// Returns the key sets whose values cost more than a read.
///
/// Pairs come first, since the table of a pair can absorb the values of a single key.
fn find_candidate_keys(hoister: &Hoister, cell_keys: &CellKeys) -> Vec<KeySet> {
    let mut total_costs = BTreeMap::<&KeySet, u32>::new();
    for &id in &hoister.values {
        if let Some(keys) = cell_keys.get_keys(id) {
            let total_cost = total_costs.entry(keys).or_default();
            *total_cost = total_cost.saturating_add(hoister.costs.estimate_value_cost(hoister.ir, id));
        }
    }
    total_costs.retain(|_, total_cost| *total_cost > get_value_load_cost(hoister.costs));
    let mut candidates: Vec<&KeySet> = total_costs.keys().copied().collect();
    candidates.sort_by_key(|keys| Reverse((keys.len(), total_costs[keys])));
    candidates.into_iter().take(MAX_TABLE_COUNT).cloned().collect()
}

/// Returns what to store under `keys` in addition to `selection`, unless the lookup costs more than it saves.
fn find_table_content(
    hoister: &Hoister,
    keys: &KeySet,
    cell_keys: &CellKeys,
    selection: &TableSelection,
) -> Option<TableContent> {
    let ir = &*hoister.ir;
    let costs = hoister.costs;
    // What the pass still computes: its results, and the keys of the earlier tables.
    let earlier_keys = selection.tables.iter().flat_map(Table::iter_keys).map(|key| key.value);
    let results: Vec<ValueId> = hoister.results.iter().copied().chain(earlier_keys).collect();
    let is_stored = |id| selection.stored_values.contains(id);
    let mut values =
        ir.collect_post_order(&results, |id| is_stored(id) || ir[id].op.is_texture() || ir.is_per_frame(id));
    values.retain(|&id| !is_stored(id));

    // A function of only one key of a pair may move too, if a function of both needs it.
    let is_function_of_keys =
        |id| cell_keys.get_keys(id).is_some_and(|used_keys| used_keys.iter().all(|key| keys.contains(key)));
    let exact_matches: Vec<ValueId> =
        values.iter().copied().filter(|&id| cell_keys.get_keys(id) == Some(keys)).collect();
    let reachable = ir.collect_post_order(&exact_matches, |id| !is_function_of_keys(id) || is_stored(id));
    let movable: ValueSet = reachable.into_iter().filter(|&id| is_function_of_keys(id)).collect();

    // The uses by a function of another pair are ignored, since that pair's table will most likely absorb them.
    if keys.len() == MAX_KEY_COUNT {
        let is_other_pair = |other_keys: &KeySet| other_keys.len() == MAX_KEY_COUNT && other_keys != keys;
        values.retain(|&id| !cell_keys.get_keys(id).is_some_and(is_other_pair));
    }
    let cut = find_hoisting_cut(ir, &values, &results, |id| movable.contains(id), get_value_load_cost(costs), costs)?;
    let load_cost = costs.load_cost * count_texels(cut.stored_values.len()) as u32;
    let key_cost = if hoister.forces_transforms { 0 } else { KEY_LOOKUP_COST * keys.len() as u32 };
    let gain = cut.saved_cost.checked_sub(load_cost + key_cost)?;
    Some(TableContent { values: cut.stored_values, gain })
}

/// Builds the range of `key`, with one more cell on each side for any rounding that `intervals` have not allowed for.
fn build_table_key(ir: &mut Ir, key: ValueId, intervals: &mut IntervalAnalysis) -> TableKey {
    let range = intervals.build_interval(ir, key).map(|bound| ir.build_math(MathOp::Round, &[bound]));
    let span = ir.build_sub(range.high, range.low);
    let first = ir.build_math_with_constant(MathOp::Sub, range.low, 1.0);
    let count = ir.build_math_with_constant(MathOp::Add, span, 3.0);
    TableKey { value: key, first, count }
}

/// Returns the width and the height of `table` in texels, for the current parameters and a typical frame.
fn estimate_table_size(hoister: &Hoister, table: &Table) -> [f64; 2] {
    let counts: Vec<ValueId> = table.iter_keys().map(|key| key.count).collect();
    let mut evaluator = Evaluator::new(hoister.ir, &counts);
    evaluator.run_program(hoister.params, 0.0, [0.0; 2]);
    let entry_row_count = table.row_key.map_or(1.0, |key| evaluator.get_value(key.count));
    [evaluator.get_value(table.column_key.count), entry_row_count * table.count_entry_texels() as f64]
}

/// Returns whether the content of `table` is the same in every frame, even if its keys move over the screen.
fn is_time_invariant(ir: &mut Ir, table: &Table) -> bool {
    let zero = ir.build_float(0.0);
    let mut contents = table.values.clone();
    ir.replace_values(&mut contents, &table.iter_keys().map(|key| (key.value, zero)).collect());
    let ranges = table.iter_keys().flat_map(|key| [key.first, key.count]);
    ranges.chain(contents).all(|id| !ir[id].dependencies.intersects(Dependencies::TIME))
}

/// The requirement that a per-frame `value` is at most `limit`.
struct UpperBound {
    value: ValueId,
    limit: f64,
}

/// Builds whether this frame's `tables` fit into `atlas`, and are cheap enough to fill for a `gain` in each pixel.
fn build_usability_test(hoister: &mut Hoister, atlas: &HoistedTexture, tables: &[Table], gain: u32) -> ValueId {
    let ir = &mut *hoister.ir;
    let [width, height] = atlas.image.size;
    let mut bounds = vec![
        UpperBound { value: width, limit: ATLAS_WIDTH.into() },
        UpperBound { value: height, limit: ATLAS_HEIGHT.into() },
    ];
    for table in tables {
        let strides = [1, table.count_entry_texels()];
        for (key, stride) in table.iter_keys().zip(strides) {
            let magnitude = ir.build_math(MathOp::Abs, &[key.first]);
            bounds.push(UpperBound { value: magnitude, limit: MAX_KEY_MAGNITUDE / stride as f64 });
        }
    }
    if !hoister.forces_transforms {
        let [frame_width, frame_height] = ir.build_frame_size();
        let texel_count = ir.build_mul(width, height);
        let pixel_count = ir.build_mul(frame_width, frame_height);
        let texels_per_pixel = ir.build_math(MathOp::Div, &[texel_count, pixel_count]);
        let texel_cost = hoister.costs.estimate_pass_cost(ir, &atlas.image.channels) + hoister.costs.stream_cost;
        let limit = MAX_FILL_COST_FRACTION * f64::from(gain) / f64::from(texel_cost);
        bounds.push(UpperBound { value: texels_per_pixel, limit });
    }
    let mut is_usable = ir.build_bool(true);
    for UpperBound { value, limit } in bounds {
        let is_within_limit = ir.build_math_with_constant(MathOp::LessEqual, value, limit);
        is_usable = ir.build_math(MathOp::And, &[is_usable, is_within_limit]);
    }
    is_usable
}

/// Returns each vertex attribute with its bounds, if the pass draws only built-in shapes without multisampling.
///
/// A model's vertices may be anywhere, and with multisampling a pixel's center may lie outside its triangle.
fn build_attribute_bounds(hoister: &mut Hoister) -> Vec<(ValueId, Interval)> {
    let ir = &mut *hoister.ir;
    let Some(scene) = hoister.pass.find_scene(ir) else { return Vec::new() };
    if scene.sample_count != 1 || scene.meshes.iter().any(|mesh| matches!(mesh.shape, Shape::Model(_))) {
        return Vec::new();
    }
    let ranges = [
        (&VertexAttribute::POSITION[..], -0.5, 0.5),
        (&VertexAttribute::NORMAL[..], -1.0, 1.0),
        (&VertexAttribute::UV[..], 0.0, 1.0),
    ];
    let mut bounds = Vec::new();
    for (attributes, low, high) in ranges {
        for &attribute in attributes {
            let value = ir.build_attribute(attribute);
            bounds.push((value, Interval::new(ir.build_float(low), ir.build_float(high))));
        }
    }
    bounds
}
