struct Warped {
    /// The input, read as far from here as p has moved, in frame heights.
    warped: Vector,
    /// p, moved. Wire it to the position of a shape, a pattern or a noise.
    position: vec2f,
}

/// Pushes an image or a position about with noise, for marble, smoke and wobbly outlines.
///
/// Feeding the moved position back into the noise is Inigo Quilez's idea.
///
/// - input = 0: What to warp.
/// - p = @centered: The position.
/// - amount = 0.05 (0 to 0.5): The furthest it moves along each axis.
/// - scale = 2 (1 to 32): Cells of noise in one unit of p.
/// - rounds = 2 (1 to 4, fixed): How often the noise is read, up to 8. Each iteration folds it further.
/// - speed = 0 (0 to 5): How fast it churns, in radians a second.
/// - time = @time: The clock, in seconds.
/// - tiling = false (fixed): Repeats in every unit of p, with the scale rounded to whole cells and pairs of rows.
/// - seed = 0 (0 to 100): Picks another pattern.
/// - hash = integer (integer | classic): Integer looks the same on every GPU. Classic is the articles' float hash.
///
/// Example: {"input": "@checker", "amount": 0.08}
fn main(
    input: Vector, p: vec2f, amount: vec2f, scale: vec2f, rounds: i32, speed: f32, time: f32, tiling: bool,
    seed: i32, hash: i32,
) -> Warped {
    let cells = simplex_cells(scale, tiling);
    let spin = modulo(time * speed, TAU);
    let across = lattice(hash, seed, cells, tiling);
    let up = lattice(hash, seed + 7919, cells, tiling);
    var offset = vec2f(0.0);
    for (var i = 0; i < clamp(rounds, 1, 8); i++) {
        let place = (p + offset) * cells;
        offset = amount * vec2f(simplex(place, spin, across).x, simplex(place, spin, up).x);
    }
    return Warped(nearby(input, offset), p + offset);
}
