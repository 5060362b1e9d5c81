struct Ruling {
    /// 1 on the lines and 0 between them.
    value: f32,
    /// A random number from 0 to 1 for each cell.
    id: f32,
    /// The cell's column and row.
    index: vec2f,
}

/// Lines across and up, as on squared paper. Two of them cross at the origin.
///
/// - p = @centered: The position.
/// - scale = 8 (1 to 40): Cells in one unit of p.
/// - thickness = 0.01 (0 to 0.1): How wide the lines are, in the units of p.
/// - tiling = false (fixed): Repeats in every unit of p, with the scale rounded to whole cells.
/// - seed = 0 (0 to 100): Picks other ids.
fn main(p: vec2f, scale: vec2f, thickness: vec2f, tiling: bool, seed: i32) -> Ruling {
    let cells = cells_per_unit(scale, tiling);
    let place = p * cells;
    let index = wrap_cell_index(floor(place), cells, tiling);
    return Ruling(grid_coverage(place, thickness * abs(cells), pixel_extent(place)), cell_id(index, seed), index);
}
