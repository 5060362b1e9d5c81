struct Cells {
    /// To the nearest point, in cells.
    distance: f32,
    /// To the nearest border between cells.
    edge: f32,
    /// A random number from 0 to 1 for each cell.
    id: f32,
    /// Where the nearest point is, in the units of p.
    center: vec2f,
}

struct Scatter { grid: Lattice, jitter: f32, phase: f32 }

fn point_in(cell: vec2f, scatter: Scatter) -> vec2f {
    let start = random2(wrapped(cell, scatter.grid), scatter.grid.hash, scatter.grid.seed);
    return 0.5 + 0.5 * scatter.jitter * sin(scatter.phase + TAU * start);
}

/// Cells around scattered points: each place belongs to the point that is nearest.
///
/// The distance to the edges follows Inigo Quilez's method of a second search around the nearest point.
///
/// - p = @uv: The position. Wire `centered` for cells that stay round in a wide frame.
/// - scale = 5 (1 to 40): Cells in one unit of p.
/// - jitter = 1 (0 to 1): How far the points stray from a regular grid.
/// - speed = 0 (0 to 5): How fast they circle, in radians a second.
/// - time = @time: The clock, in seconds.
/// - tiling = false (fixed): Repeats in every unit of p, with the scale rounded to whole cells.
/// - seed = 0 (0 to 100): Picks another pattern.
/// - hash = integer (integer | classic): Integer looks the same on every GPU. Classic is the articles' float hash.
///
/// Example: {"p": "@centered"}
fn main(p: vec2f, scale: vec2f, jitter: f32, speed: f32, time: f32, tiling: bool, seed: i32, hash: i32) -> Cells {
    let cells = cells_per_unit(scale, tiling);
    let scatter = Scatter(lattice(hash, seed, cells, tiling), jitter, modulo(time * speed, TAU));
    let home = floor(p * cells);
    let inside = p * cells - home;

    var least = 1e9;
    var nearest = vec2f(0.0);
    for (var i = 0; i < 9; i++) {
        let step = vec2f(vec2i(i % 3, i / 3) - 1);
        let toward = step + point_in(home + step, scatter) - inside;
        nearest = select(nearest, step, dot(toward, toward) < least);
        least = min(least, dot(toward, toward));
    }

    let cell = home + nearest;
    let point = point_in(cell, scatter);
    let from_point = inside - nearest - point;
    var edge = 1e9;
    for (var i = 0; i < 25; i++) {
        let step = vec2f(vec2i(i % 5, i / 5) - 2);
        // The cell in between hides a far corner's.
        if i != 12 && dot(step, step) < 8.0 {
            let apart = step + point_in(cell + step, scatter) - point;
            edge = min(edge, dot(0.5 * apart - from_point, apart) * inverseSqrt(dot(apart, apart)));
        }
    }
    let id = corner_value(cell, Lattice(hash, seed + 1, scatter.grid.period));
    let center = (cell + point) * vec2f(quotient(1.0, cells.x), quotient(1.0, cells.y));
    return Cells(mark_interior(sqrt(least), 0.0, DISC_LIMIT_ROUND), mark_interior(edge, 0.0, 0.0), id, center);
}
