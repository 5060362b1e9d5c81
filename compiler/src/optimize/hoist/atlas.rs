//! Packs several tables into one texture, so that one small pass fills them all.
//!
//! The tables are stacked along y. In each, the column key runs along x and the row key along y. An entry takes one
//! texel for every four values, in consecutive rows.

use effuse_plan::{MathOp, ScalarType};

use super::hoister::{HoistedTexture, Hoister, Replacements, VALUES_PER_TEXEL};
use super::table::{Table, TableKey};
use crate::ir::{Ir, ValueId};
use crate::schedule::PassKind;

/// Adds the pass that fills an atlas of `tables`, and adds the lookup of each of their values to `replacements`.
///
/// There must be at least one table. Without a fixed `capacity`, the texture is as large as the tables need.
pub(super) fn add_atlas_pass(
    hoister: &mut Hoister,
    kind: PassKind,
    tables: &[Table],
    capacity: Option<[u32; 2]>,
    replacements: &mut Replacements,
) -> HoistedTexture {
    let ir = &mut *hoister.ir;
    attribute_to_table(ir, &tables[0]);
    let layout = AtlasLayout::new(ir, tables);
    let channels = layout.build_channels(ir);
    let capacity = match capacity {
        Some(capacity) => capacity.map(|dimension| ir.build_float(dimension.into())),
        None => layout.size,
    };
    let texture = hoister.add_hoisted_pass(kind, layout.size, Some(capacity), &channels);

    let ir = &mut *hoister.ir;
    for region in &layout.regions {
        attribute_to_table(ir, region.table);
        let [x, first_row] = region.build_entry_position(ir, capacity, replacements);
        for (texel_index, values) in region.table.values.chunks(VALUES_PER_TEXEL).enumerate() {
            let y = ir.build_math_with_constant(MathOp::Add, first_row, texel_index as f64);
            texture.load_values(ir, [x, y], values, replacements);
        }
    }
    texture
}

/// Attributes the values that are built next to the node of the first value in `table`.
fn attribute_to_table(ir: &mut Ir, table: &Table) {
    ir.current_node = ir[table.values[0]].node;
}

/// The position of each table in an atlas.
struct AtlasLayout<'a> {
    /// The per-frame width and height that the tables cover.
    size: [ValueId; 2],
    /// In order of increasing y.
    regions: Vec<TableRegion<'a>>,
}

/// The rows of one table. All fields but the first two describe the texel that the filling pass is computing.
struct TableRegion<'a> {
    table: &'a Table,
    /// A per-frame value.
    first_row: ValueId,
    /// Whether the texel is in this table or in a later one.
    is_reached: ValueId,
    /// The column key and the row key of the texel's entry.
    keys: [ValueId; 2],
    /// The index of the texel within its entry, plus 0.5.
    texel_in_entry: ValueId,
}

impl<'a> AtlasLayout<'a> {
    fn new(ir: &mut Ir, tables: &'a [Table]) -> Self {
        let zero = ir.build_float(0.0);
        let one = ir.build_float(1.0);
        let pixel = ir.build_pixel_position();
        let mut width = zero;
        let mut height = zero;
        let mut regions = Vec::with_capacity(tables.len());
        for table in tables {
            regions.push(TableRegion::new(ir, table, height, pixel));
            let entry_row_count = table.row_key.map_or(one, |key| key.count);
            let row_count =
                ir.build_math_with_constant(MathOp::Mul, entry_row_count, table.count_entry_texels() as f64);
            width = ir.build_math(MathOp::Max, &[width, table.column_key.count]);
            height = ir.build_add(height, row_count);
        }
        Self { size: [width, height], regions }
    }

    /// Builds what the filling pass writes to its texel.
    fn build_channels(&self, ir: &mut Ir) -> Vec<ValueId> {
        let zero = ir.build_float(0.0);
        // Every table is evaluated at the same keys, so that those which differ only in their ranges share their code.
        let mut keys = [zero; 2];
        for (axis, key) in keys.iter_mut().enumerate() {
            for region in &self.regions {
                *key = ir.build_select(region.is_reached, region.keys[axis], *key);
            }
        }
        let mut channels = Vec::new();
        for region in &self.regions {
            let mut values = region.table.values.clone();
            ir.replace_values(&mut values, &region.table.iter_keys().map(|key| key.value).zip(keys).collect());
            for (texel_index, texel_values) in values.chunks(VALUES_PER_TEXEL).enumerate() {
                let is_reached = region.build_texel_test(ir, texel_index);
                channels.resize(channels.len().max(texel_values.len()), zero);
                // A later texel or table overrides the earlier ones.
                for (channel, &value) in channels.iter_mut().zip(texel_values) {
                    let value = ir.build_convert(value, ScalarType::Float);
                    *channel = ir.build_select(is_reached, value, *channel);
                }
            }
        }
        channels
    }
}

impl<'a> TableRegion<'a> {
    /// Positions `table` at `first_row`. `[x, y]` is the center of the texel that the filling pass is computing.
    fn new(ir: &mut Ir, table: &'a Table, first_row: ValueId, [x, y]: [ValueId; 2]) -> Self {
        let entry_texel_count = table.count_entry_texels() as f64;
        let local_y = ir.build_sub(y, first_row);
        let entry_y = ir.build_math_with_constant(MathOp::Mul, local_y, entry_texel_count.recip());
        let entry_row = ir.build_math(MathOp::Floor, &[entry_y]);
        let entry_start = ir.build_math_with_constant(MathOp::Mul, entry_row, entry_texel_count);
        let entry_column = ir.build_math(MathOp::Floor, &[x]);
        let column_key = ir.build_add(table.column_key.first, entry_column);
        let row_key = match table.row_key {
            Some(key) => ir.build_add(key.first, entry_row),
            None => ir.build_float(0.0),
        };
        let is_reached = ir.build_math(MathOp::Less, &[first_row, y]);
        let texel_in_entry = ir.build_sub(local_y, entry_start);
        Self { table, first_row, is_reached, keys: [column_key, row_key], texel_in_entry }
    }

    /// Builds whether the filling pass has reached this table, and the texel at `texel_index` of an entry.
    fn build_texel_test(&self, ir: &mut Ir, texel_index: usize) -> ValueId {
        if texel_index == 0 {
            return self.is_reached;
        }
        let is_earlier_texel = ir.build_math_with_constant(MathOp::Less, self.texel_in_entry, texel_index as f64);
        let is_texel_reached = ir.build_math(MathOp::Not, &[is_earlier_texel]);
        ir.build_math(MathOp::And, &[self.is_reached, is_texel_reached])
    }

    /// Builds the integer coordinates of the first texel of the entry that the main pass needs.
    ///
    /// A key may itself be read from an earlier table, as `replacements` says.
    fn build_entry_position(&self, ir: &mut Ir, capacity: [ValueId; 2], replacements: &Replacements) -> [ValueId; 2] {
        let [width, height] = capacity;
        let columns = KeyAxis { origin: ir.build_float(0.0), stride: 1.0, capacity: width };
        let rows = KeyAxis { origin: self.first_row, stride: self.table.count_entry_texels() as f64, capacity: height };
        let x = columns.build_coordinate(ir, self.table.column_key, replacements);
        let y = match self.table.row_key {
            Some(key) => rows.build_coordinate(ir, key, replacements),
            None => ir.build_convert(self.first_row, ScalarType::Int),
        };
        [x, y]
    }
}

/// How one key of a table maps to one coordinate of the atlas.
struct KeyAxis {
    /// The coordinate of the key's first value.
    origin: ValueId,
    /// The number of texels from one entry to the next.
    stride: f64,
    /// The texture's dimension along this axis.
    capacity: ValueId,
}

impl KeyAxis {
    fn build_coordinate(&self, ir: &mut Ir, key: TableKey, replacements: &Replacements) -> ValueId {
        let mut key_value = key.value;
        ir.replace_values(std::slice::from_mut(&mut key_value), replacements);
        let scaled_key = ir.build_math_with_constant(MathOp::Mul, key_value, self.stride);
        let scaled_first = ir.build_math_with_constant(MathOp::Mul, key.first, self.stride);
        let offset = ir.build_sub(self.origin, scaled_first);
        let coordinate = ir.build_add(scaled_key, offset);
        // The key is within its range, but a NaN must not read out of bounds. An unsigned minimum clamps both ends.
        let last_entry = ir.build_math_with_constant(MathOp::Sub, self.capacity, self.stride);
        let unsigned_operands = [coordinate, last_entry].map(|value| {
            let integer = ir.build_convert(value, ScalarType::Int);
            ir.build_math(MathOp::Bitcast(ScalarType::Uint), &[integer])
        });
        let clamped = ir.build_math(MathOp::Min, &unsigned_operands);
        ir.build_math(MathOp::Bitcast(ScalarType::Int), &[clamped])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::Evaluator;

    /// Evaluates `values` at the center of `pixel`.
    fn evaluate_at_pixel(ir: &Ir, values: &[ValueId], pixel: [f64; 2]) -> Vec<f64> {
        let mut evaluator = Evaluator::new(ir, values);
        assert!(evaluator.run_program(&[], 0.0, pixel.map(|coordinate| coordinate + 0.5)));
        values.iter().map(|&id| evaluator.get_value(id)).collect()
    }

    /// Builds a key that is `first` in the first pixel along `axis`, and has `count` values.
    fn build_key(ir: &mut Ir, axis: usize, first: f64, count: f64) -> TableKey {
        let coordinate = ir.build_pixel_position()[axis];
        let shifted = ir.build_math_with_constant(MathOp::Add, coordinate, first);
        let value = ir.build_math(MathOp::Floor, &[shifted]);
        TableKey { value, first: ir.build_float(first), count: ir.build_float(count) }
    }

    /// Builds a table in which no two values of any entries are equal.
    fn build_table(ir: &mut Ir, column_key: TableKey, row_key: Option<TableKey>, value_count: u32) -> Table {
        let mut entry = ir.build_math_with_constant(MathOp::Mul, column_key.value, 10.0);
        if let Some(row_key) = row_key {
            let row_term = ir.build_math_with_constant(MathOp::Mul, row_key.value, 1000.0);
            entry = ir.build_add(entry, row_term);
        }
        let values = (1..=value_count).map(|index| ir.build_math_with_constant(MathOp::Add, entry, index.into()));
        Table { column_key, row_key, values: values.collect() }
    }

    /// Builds tables of 5 x 3 entries of 3 texels, 7 entries of 1 texel, and 2 x 4 entries of 2 texels.
    fn build_tables(ir: &mut Ir) -> [Table; 3] {
        let [first_column, first_row, second_column, third_column, third_row] =
            [(0, -2.0, 5.0), (1, 10.0, 3.0), (0, 30.0, 7.0), (0, 1.0, 2.0), (1, -6.0, 4.0)]
                .map(|(axis, first, count)| build_key(ir, axis, first, count));
        [
            build_table(ir, first_column, Some(first_row), 9),
            build_table(ir, second_column, None, 2),
            build_table(ir, third_column, Some(third_row), 8),
        ]
    }

    #[test]
    fn tables_are_stacked_without_gaps() {
        let ir = &mut Ir::with_capacity(0);
        let tables = build_tables(ir);
        let layout = AtlasLayout::new(ir, &tables);
        let first_rows: Vec<ValueId> = layout.regions.iter().map(|region| region.first_row).collect();
        assert_eq!(evaluate_at_pixel(ir, &first_rows, [0.0; 2]), [0.0, 9.0, 10.0]);
        assert_eq!(evaluate_at_pixel(ir, &layout.size, [0.0; 2]), [7.0, 18.0]);
    }

    #[test]
    fn every_lookup_finds_the_texels_that_hold_its_values() {
        let ir = &mut Ir::with_capacity(0);
        let tables = build_tables(ir);
        let layout = AtlasLayout::new(ir, &tables);
        let channels = layout.build_channels(ir);
        let mut entry_count = 0;
        for region in &layout.regions {
            let position = region.build_entry_position(ir, layout.size, &Replacements::default());
            let count_values = |key: TableKey| ir.get_constant(key.count).unwrap() as u32;
            for row in 0..region.table.row_key.map_or(1, count_values) {
                for column in 0..count_values(region.table.column_key) {
                    let pixel = [column, row].map(f64::from);
                    let [x, y] = evaluate_at_pixel(ir, &position, pixel).try_into().unwrap();
                    let expected = evaluate_at_pixel(ir, &region.table.values, pixel);
                    let texel_rows = (0..region.table.count_entry_texels()).map(|index| y + index as f64);
                    let actual: Vec<f64> = texel_rows.flat_map(|y| evaluate_at_pixel(ir, &channels, [x, y])).collect();
                    assert_eq!(actual[..expected.len()], expected, "column {column}, row {row}");
                    entry_count += 1;
                }
            }
        }
        assert_eq!(entry_count, 5 * 3 + 7 + 2 * 4);
    }

    #[test]
    fn key_outside_its_range_reads_the_last_entry_of_the_texture() {
        let ir = &mut Ir::with_capacity(0);
        let tables = build_tables(ir);
        let layout = AtlasLayout::new(ir, &tables);
        let position = layout.regions[0].build_entry_position(ir, layout.size, &Replacements::default());
        for pixel in [[-100.0, -100.0], [100.0, 100.0]] {
            assert_eq!(evaluate_at_pixel(ir, &position, pixel), [6.0, 15.0]);
        }
    }
}
