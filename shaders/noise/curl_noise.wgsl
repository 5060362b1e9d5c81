/// A swirling flow that neither gathers nor spreads anywhere. Its vectors are up to about one unit long.
///
/// It runs along the contours of `simplex_noise`, after Robert Bridson, Jim Hourihan and Marcus Nordenstam.
///
/// - p = @centered: The position.
/// - scale = 3 (1 to 32): Cells in one unit of p.
/// - strength = 1 (0 to 2): What the vectors are multiplied by.
/// - speed = 0 (0 to 5): How fast it churns, in radians a second.
/// - time = @time: The clock, in seconds.
/// - tiling = false (fixed): Repeats in every unit of p, with the scale rounded to whole cells and pairs of rows.
/// - seed = 0 (0 to 100): Picks another pattern.
/// - hash = integer (integer | classic): Integer looks the same on every GPU. Classic is the articles' float hash.
///
/// Example: {"strength": 1.5}
fn main(p: vec2f, scale: vec2f, strength: f32, speed: f32, time: f32, tiling: bool, seed: i32, hash: i32) -> vec2f {
    let cells = simplex_cells(scale, tiling);
    let noise = simplex(p * cells, modulo(time * speed, TAU), lattice(hash, seed, cells, tiling));
    // One factor for both axes, or unequal scales would make it diverge.
    let slope = noise.yz * cells * quotient(0.2 * strength, max(abs(cells.x), abs(cells.y)));
    return vec2f(slope.y, -slope.x);
}
