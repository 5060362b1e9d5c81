//! A lookup table, before it has a position in an atlas.

use super::hoister::VALUES_PER_TEXEL;
use crate::analysis::cost::CostModel;
use crate::ir::ValueId;

/// Values that are functions of one or two keys. It has one entry for each combination of the keys.
pub(super) struct Table {
    pub column_key: TableKey,
    pub row_key: Option<TableKey>,
    /// The values of one entry. There is at least one.
    pub values: Vec<ValueId>,
}

/// A varying value that takes only the values `first`, `first + 1`, and so on up to `first + count - 1`.
#[derive(Clone, Copy)]
pub(super) struct TableKey {
    pub value: ValueId,
    /// A per-frame value.
    pub first: ValueId,
    /// A per-frame value.
    pub count: ValueId,
}

impl Table {
    /// Iterates over the column key, and then the row key.
    pub fn iter_keys(&self) -> impl Iterator<Item = &TableKey> {
        std::iter::once(&self.column_key).chain(&self.row_key)
    }

    /// Returns the number of texels that one entry takes.
    pub fn count_entry_texels(&self) -> usize {
        count_texels(self.values.len())
    }
}

/// Returns the number of texels that hold `value_count` values.
pub(super) fn count_texels(value_count: usize) -> usize {
    value_count.div_ceil(VALUES_PER_TEXEL)
}

/// Returns the cost of reading one value from a table whose texels are full.
pub(super) fn get_value_load_cost(costs: CostModel) -> u32 {
    costs.load_cost / VALUES_PER_TEXEL as u32
}
