/// Random slopes on a grid of triangles, which shows less than a grid of squares. It runs from 0 to 1.
///
/// The method is Ken Perlin's, in the tiling form of Stefan Gustavson and Ian McEwan.
///
/// - p = @centered: The position.
/// - scale = 6 (1 to 64): Cells in one unit of p.
/// - speed = 0 (0 to 5): How fast it churns, in radians a second.
/// - time = @time: The clock, in seconds.
/// - tiling = false (fixed): Repeats in every unit of p, with the scale rounded to whole cells and pairs of rows.
/// - seed = 0 (0 to 100): Picks another pattern.
/// - hash = integer (integer | classic): Integer looks the same on every GPU. Classic is the articles' float hash.
fn main(p: vec2f, scale: vec2f, speed: f32, time: f32, tiling: bool, seed: i32, hash: i32) -> f32 {
    let cells = simplex_cells(scale, tiling);
    return 0.5 + 0.5 * simplex(p * cells, modulo(time * speed, TAU), lattice(hash, seed, cells, tiling)).x;
}
