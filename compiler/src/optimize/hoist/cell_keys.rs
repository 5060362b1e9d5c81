//! Finds the values that depend on the position only through one or two keys.
//!
//! A key is an integer that differs between pixels: the result of a rounding, or a selection between integers.

use effuse_plan::MathOp;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::analysis::integers::find_integer_values;
use crate::ir::{Dependencies, Ir, Op, ValueId};

/// A table has at most two dimensions.
pub(super) const MAX_KEY_COUNT: usize = 2;

/// One or two keys, sorted.
pub(super) type KeySet = SmallVec<[ValueId; MAX_KEY_COUNT]>;

/// The keys of each value that has no other dependence on the position.
pub(super) struct CellKeys {
    /// A key is mapped to itself.
    key_sets: FxHashMap<ValueId, KeySet>,
}

impl CellKeys {
    /// Analyzes `values`, which are in post-order.
    pub fn analyze(ir: &Ir, values: &[ValueId]) -> Self {
        let integers = find_integer_values(ir, values);
        let mut analysis = Self { key_sets: FxHashMap::default() };
        for &id in values.iter().filter(|&&id| ir[id].dependencies.intersects(Dependencies::POSITION)) {
            let is_integer = integers.contains(id);
            match analysis.find_inherited_keys(ir, id) {
                // A cell plus a step to a neighbor is one key. As two, it would leave no dimension for the other axis.
                Some(keys) if !(is_integer && keys.len() == MAX_KEY_COUNT && analysis.adds_selected_key(ir, id)) => {
                    analysis.key_sets.insert(id, keys);
                }
                _ if is_integer && !ir.is_in_loop(id) => {
                    analysis.key_sets.insert(id, smallvec![id]);
                }
                _ => {}
            }
        }
        analysis
    }

    /// Returns the keys that `id` is a function of, unless it is a key itself.
    pub fn get_keys(&self, id: ValueId) -> Option<&KeySet> {
        self.key_sets.get(&id).filter(|keys| !keys.contains(&id))
    }

    fn is_key(&self, id: ValueId) -> bool {
        self.key_sets.get(&id).is_some_and(|keys| keys.contains(&id))
    }

    /// Returns the keys of the varying operands of `id`, if they all have keys and one table can hold them.
    fn find_inherited_keys(&self, ir: &Ir, id: ValueId) -> Option<KeySet> {
        if ir[id].dependencies.intersects(Dependencies::QUAD) {
            return None;
        }
        let mut keys = KeySet::new();
        for operand in &ir[id].operands {
            if ir[*operand].dependencies.intersects(Dependencies::POSITION) {
                keys.extend_from_slice(self.key_sets.get(operand)?);
            }
        }
        keys.sort();
        keys.dedup();
        (1..=MAX_KEY_COUNT).contains(&keys.len()).then_some(keys)
    }

    /// Returns whether `id` adds or subtracts a key that is a selection between integers.
    fn adds_selected_key(&self, ir: &Ir, id: ValueId) -> bool {
        let is_selected_key = |&operand: &ValueId| ir[operand].op == Op::Math(MathOp::Select) && self.is_key(operand);
        matches!(ir[id].op, Op::Math(MathOp::Add | MathOp::Sub)) && ir[id].operands.iter().any(is_selected_key)
    }
}
