struct Brick {
    /// 1 on the bricks and 0 on the mortar.
    value: f32,
    /// A random number from 0 to 1 for each brick.
    id: f32,
    /// From the middle of the brick, from -0.5 to 0.5.
    local: vec2f,
    /// The brick's column and row.
    index: vec2f,
}

/// A wall of bricks.
///
/// - p = @centered: The position.
/// - scale = [4, 10] (1 to 40): Bricks and rows in one unit of p.
/// - gap = 0.012 (0 to 0.1): How wide the mortar is, in the units of p.
/// - stagger = 0.5 (0 to 1): How far every other row is moved to the right, in bricks.
/// - tiling = false (fixed): Repeats in every unit of p, with the scale rounded to whole bricks and pairs of rows.
/// - seed = 0 (0 to 100): Picks other ids.
fn main(p: vec2f, scale: vec2f, gap: f32, stagger: f32, tiling: bool, seed: i32) -> Brick {
    let cells = count_staggered_cells(scale, stagger, tiling);
    let place = staggered(p * cells, floor(p.y * cells.y), stagger);
    let mortar = grid_coverage(place, gap * abs(cells), pixel_extent(p * cells));
    let index = wrap_cell_index(floor(place), cells, tiling);
    return Brick(1.0 - mortar, cell_id(index, seed), fract(place) - 0.5, index);
}
