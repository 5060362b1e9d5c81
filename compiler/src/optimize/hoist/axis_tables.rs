//! Computes the values that depend only on the column, or only on the row, once for each column or row.

use effuse_plan::Axis;

use super::atlas::add_atlas_pass;
use super::hoister::{Hoister, Replacements};
use super::min_cut::{HoistingCut, find_hoisting_cut};
use super::pass_barriers::insert_table_barriers;
use super::table::{Table, TableKey, count_texels, get_value_load_cost};
use crate::ir::{Dependencies, ValueId, Variable};
use crate::schedule::PassKind;

/// The maximum number of values in the table of one axis.
const MAX_VALUE_COUNT: usize = 128;

/// Hoists a table for each axis where that saves more than its loads, if together they save the cost of a pass.
pub(super) fn add_axis_tables(hoister: &mut Hoister) {
    let mut tables = Vec::new();
    let mut total_gain = 0;
    for axis in Axis::BOTH {
        let Some(cut) = find_axis_cut(hoister, axis) else { continue };
        let load_cost = hoister.costs.load_cost * count_texels(cut.stored_values.len()) as u32;
        if cut.saved_cost > load_cost && cut.stored_values.len() <= MAX_VALUE_COUNT {
            total_gain += cut.saved_cost - load_cost;
            tables.push(Table { column_key: build_axis_key(hoister, axis), row_key: None, values: cut.stored_values });
        }
    }
    if total_gain <= hoister.costs.launch_cost {
        return;
    }
    insert_table_barriers(hoister.ir, &mut hoister.results, &mut tables);
    let mut replacements = Replacements::default();
    add_atlas_pass(hoister, PassKind::AxisTable, &tables, None, &mut replacements);
    hoister.replace_values(&replacements);
}

fn find_axis_cut(hoister: &Hoister, axis: Axis) -> Option<HoistingCut> {
    let ir = &*hoister.ir;
    let coordinate = Dependencies::from_variable(Variable::PIXEL[axis as usize]);
    // A texture may be a cell table, whose values cost only one load already, and which is not filled in every frame.
    let is_movable = |id: ValueId| ir[id].dependencies & (Dependencies::POSITION | Dependencies::TEXTURE) == coordinate;
    let storage_cost = get_value_load_cost(hoister.costs);
    find_hoisting_cut(ir, &hoister.values, &hoister.results, is_movable, storage_cost, hoister.costs)
}

/// Builds the key that is the pixel's coordinate along `axis`.
fn build_axis_key(hoister: &mut Hoister, axis: Axis) -> TableKey {
    let padding = hoister.build_quad_padding()[axis as usize];
    let ir = &mut *hoister.ir;
    let first_center = ir.build_float(0.5);
    let first = ir.build_sub(first_center, padding);
    let total_padding = ir.build_add(padding, padding);
    let value = ir.build_variable(Variable::PIXEL[axis as usize]);
    let dimension = ir.build_frame_size()[axis as usize];
    TableKey { value, first, count: ir.build_add(dimension, total_padding) }
}
