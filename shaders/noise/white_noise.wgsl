struct Grain {
    /// From 0 to 1.
    value: f32,
    /// Three unrelated values from 0 to 1.
    color: vec3f,
}

/// A random value for each pixel, or for each cell of a grid.
///
/// - p = @pixel: The position. Wire `centered` for cells that look the same at any resolution, or `uv` to tile.
/// - scale = 1 (0.05 to 1): Cells in one unit of p.
/// - animated = false (fixed): Picks new values in each frame.
/// - tiling = false (fixed): Repeats in every unit of p, with the scale rounded to whole cells.
/// - seed = 0 (0 to 100): Picks another pattern.
/// - hash = integer (integer | classic): Integer looks the same on every GPU. Classic is the articles' float hash.
///
/// Example: {"scale": 0.25}
fn main(p: vec2f, scale: vec2f, animated: bool, tiling: bool, seed: i32, hash: i32) -> Grain {
    // The float hashes lose their precision with large seeds.
    let jump = modulo(7919.0 * frame_index(), select(16777213.0, 1021.0, hash == CLASSIC));
    let cells = cells_per_unit(scale, tiling);
    let grid = lattice(hash, seed + select(0, i32(jump), animated), cells, tiling);
    let cell = floor(p * cells);
    return Grain(corner_value(cell, grid), random3(wrapped(cell, grid), vec2f(35.2, 2376.1), hash, grid.seed));
}
