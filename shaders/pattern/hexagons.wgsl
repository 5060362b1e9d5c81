struct Hexagon {
    /// 1 on the tiles and 0 in the gaps.
    value: f32,
    /// To the nearest border between tiles, in tiles. It is a half in the middle.
    edge: f32,
    /// A random number from 0 to 1 for each tile.
    id: f32,
    /// From the middle of the tile, in tiles.
    local: vec2f,
    /// Where the middle of the tile is, in the units of p.
    center: vec2f,
}

const ROW_HEIGHT = 0.8660254037844386;

/// A honeycomb of tiles that stand on a corner, with one around the origin.
///
/// - p = @centered: The position.
/// - scale = 6 (1 to 40): Tiles along a row in one unit of p.
/// - gap = 0.012 (0 to 0.1): How far apart they are, in the units of p.
/// - tiling = false (fixed): Repeats in every unit of p, stretched to whole tiles and pairs of rows.
/// - seed = 0 (0 to 100): Picks other ids.
fn main(p: vec2f, scale: f32, gap: f32, tiling: bool, seed: i32) -> Hexagon {
    let cells = count_staggered_cells(vec2f(scale, scale / ROW_HEIGHT), 0.5, tiling);
    let zoom = select(vec2f(scale), cells * vec2f(1.0, ROW_HEIGHT), tiling);
    let place = p * zoom;
    let nearest = nearest_in_rows(place + 0.5 * vec2f(1.0, ROW_HEIGHT), 0.5, ROW_HEIGHT);
    let folded = abs(nearest.local);
    let edge = mark_interior(0.5 - max(folded.x, dot(folded, vec2f(0.5, ROW_HEIGHT))), 0.0, 0.0);
    let value = 1.0 - band_coverage(edge, gap * abs(zoom.x), pixel_width(place));
    let center = (place - nearest.local) * vec2f(quotient(1.0, zoom.x), quotient(1.0, zoom.y));
    return Hexagon(value, edge, cell_id(wrap_cell_index(nearest.index, cells, tiling), seed), nearest.local, center);
}
