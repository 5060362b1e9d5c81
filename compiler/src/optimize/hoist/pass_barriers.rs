//! Makes a pass and the passes hoisted out of it agree on each discontinuous operation that they share.
//!
//! Two shaders that both compute a `floor` may round its operand differently, and so mix one cell's values with
//! another's. The barriers of `graph::barriers` give the operand the same bits in both.

use super::table::Table;
use crate::analysis::hashes::collect_rounding_sources;
use crate::ir::{Ir, Op, ValueId, ValueSet};
use crate::optimize::graph::barriers::insert_barriers;

/// Inserts barriers between the pass that computes `main_results` and those that will fill `tables`, and updates both.
pub(super) fn insert_table_barriers(ir: &mut Ir, main_results: &mut [ValueId], tables: &mut [Table]) {
    let mut keys = Vec::new();
    let mut hoisted_results = Vec::new();
    for Table { column_key, row_key, values } in tables {
        keys.extend(std::iter::once(column_key).chain(row_key).map(|key| &mut key.value));
        hoisted_results.push(&mut values[..]);
    }
    insert_pass_barriers(ir, main_results, hoisted_results, keys);
}

/// Inserts barriers for each discontinuous operation that more than one pass computes, and updates the arguments.
///
/// The main pass computes `main_results` and `keys`, and reads the `hoisted_results` of each other pass. Those passes
/// derive the keys from their own pixel coordinates.
pub(super) fn insert_pass_barriers(
    ir: &mut Ir,
    main_results: &mut [ValueId],
    hoisted_results: Vec<&mut [ValueId]>,
    keys: Vec<&mut ValueId>,
) {
    let key_values: Vec<ValueId> = keys.iter().map(|key| **key).collect();
    let hoisted_values: ValueSet = hoisted_results.iter().flat_map(|results| results.iter().copied()).collect();
    let mut operations = collect_discontinuities(ir, &[main_results, &key_values[..]].concat(), &hoisted_values);
    let key_set: ValueSet = key_values.into_iter().collect();
    for results in &hoisted_results {
        operations.extend(collect_discontinuities(ir, results, &key_set));
    }
    let mut seen = ValueSet::default();
    let duplicates: Vec<ValueId> = operations.into_iter().filter(|&id| !seen.insert(id)).collect();
    if duplicates.is_empty() {
        return;
    }

    let roots: Vec<&mut ValueId> =
        main_results.iter_mut().chain(hoisted_results.into_iter().flatten()).chain(keys).collect();
    let root_values: Vec<ValueId> = roots.iter().map(|root| **root).collect();
    let mut values = ir.collect_pass_values(&root_values);
    values.retain(|&id| !ir[id].op.is_texture());
    let sensitive = collect_rounding_sources(ir, &values, duplicates);
    insert_barriers(ir, &values, &sensitive, roots);
}

/// Returns the discontinuous operations that a pass computes for `results`, if it does not compute `provided`.
fn collect_discontinuities(ir: &Ir, results: &[ValueId], provided: &ValueSet) -> Vec<ValueId> {
    let is_input = |id| provided.contains(id) || ir.is_per_frame(id) || ir[id].op.is_texture();
    let mut values = ir.collect_post_order(results, is_input);
    values.retain(|&id| !is_input(id) && matches!(ir[id].op, Op::Math(op) if op.is_discontinuous()));
    values
}
