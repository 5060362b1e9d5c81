/// Ken Perlin's noise: random slopes on a grid, smoothly joined. It stays between 0 and 1, and mostly near a half.
///
/// - p = @centered: The position.
/// - scale = 8 (1 to 64): Cells in one unit of p.
/// - tiling = false (fixed): Repeats in every unit of p, with the scale rounded to whole cells.
/// - seed = 0 (0 to 100): Picks another pattern.
/// - hash = integer (integer | classic): Integer looks the same on every GPU. Classic is the articles' float hash.
fn main(p: vec2f, scale: vec2f, tiling: bool, seed: i32, hash: i32) -> f32 {
    let cells = cells_per_unit(scale, tiling);
    return gradient_noise(p * cells, lattice(hash, seed, cells, tiling));
}
