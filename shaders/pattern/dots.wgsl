struct Dot {
    /// 1 on the dots and 0 between them.
    value: f32,
    /// To the nearest dot in the units of p, negative inside.
    distance: f32,
    /// A random number from 0 to 1 for each dot.
    id: f32,
    /// The dot's column and row.
    index: vec2f,
}

/// Round dots, one in the middle of each cell of a grid.
///
/// - p = @centered: The position.
/// - scale = 8 (1 to 60): Cells in one unit of p.
/// - radius = 0.3 (0 to 0.75): Their radius, in cells. Past a half they run together.
/// - stagger = 0 (0 to 1): How far every other row is moved to the right, in cells.
/// - tiling = false (fixed): Repeats in every unit of p, with the scale rounded to whole cells, or pairs if staggered.
/// - seed = 0 (0 to 100): Picks other ids.
///
/// Example: {"stagger": 0.5}
fn main(p: vec2f, scale: f32, radius: f32, stagger: f32, tiling: bool, seed: i32) -> Dot {
    // As many columns as rows, so that the dots stay round.
    let cells = count_staggered_cells(vec2f(scale), stagger, tiling).y;
    let place = p * cells;
    let nearest = nearest_in_rows(place, stagger, 1.0);
    let edge = mark_interior(length(nearest.local) - radius, radius, DISC_LIMIT_ROUND);
    let pixel = pixel_width(place);
    let in_pixels = get_edge_scale(pixel, 0.0);
    // Where a pixel holds several dots, they fade to their mean.
    let mean = saturate(PI * radius * max(radius, 0.0));
    let value = mix(get_disc_coverage(edge * in_pixels, radius * in_pixels), mean, smooth_ramp(0.4, 0.8, pixel));
    let index = wrap_cell_index(nearest.index, vec2f(cells), tiling);
    return Dot(value, edge * quotient(1.0, abs(cells)), cell_id(index, seed), index);
}
