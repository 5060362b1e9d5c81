struct Square {
    /// 0 on the dark squares and 1 on the light ones.
    value: f32,
    /// A random number from 0 to 1 for each square.
    id: f32,
    /// The square's column and row.
    index: vec2f,
}

/// A chessboard. The square above and to the right of the origin is dark.
///
/// - p = @centered: The position.
/// - scale = 8 (1 to 40): Squares in one unit of p.
/// - tiling = false (fixed): Repeats in every unit of p, with the scale rounded to pairs of squares.
/// - seed = 0 (0 to 100): Picks other ids.
fn main(p: vec2f, scale: vec2f, tiling: bool, seed: i32) -> Square {
    let cells = 2.0 * cells_per_unit(0.5 * scale, tiling);
    let pairs = 0.5 * p * cells + 0.25;
    let extent = pixel_extent(pairs);
    let odd = vec2f(band_coverage(pairs.x, 0.5, extent.x), band_coverage(pairs.y, 0.5, extent.y));
    let index = wrap_cell_index(floor(p * cells), cells, tiling);
    return Square(mix(odd.x, 1.0 - odd.x, odd.y), cell_id(index, seed), index);
}
