// Smooth noise from 0 to 1, with one feature to a unit.

// Where the random numbers come from. A `period` of 0 never repeats.
struct Lattice { hash: i32, seed: i32, period: vec2f }

// Tiling needs an integer of cells in each unit of the position.
fn cells_per_unit(scale: vec2f, tiling: bool) -> vec2f {
    return select(scale, max(round(abs(scale)), vec2f(1.0)), tiling);
}

fn lattice(hash: i32, seed: i32, cells: vec2f, tiling: bool) -> Lattice {
    return Lattice(hash, seed, select(vec2f(0.0), cells, tiling));
}

fn wrapped(cell: vec2f, grid: Lattice) -> vec2f {
    // The half keeps a rounded quotient from landing on the wrong side of an integer.
    return select(cell - grid.period * floor((cell + 0.5) / grid.period), cell, grid.period == vec2f(0.0));
}

fn corner_value(corner: vec2f, grid: Lattice) -> f32 {
    return random(wrapped(corner, grid), grid.hash, grid.seed);
}

fn value_noise(p: vec2f, grid: Lattice) -> f32 {
    let cell = floor(p);
    let inside = p - cell;
    let ease = inside * inside * (3.0 - 2.0 * inside);
    let below = vec2f(corner_value(cell, grid), corner_value(cell + vec2f(1.0, 0.0), grid));
    let above = vec2f(corner_value(cell + vec2f(0.0, 1.0), grid), corner_value(cell + 1.0, grid));
    let sides = mix(below, above, ease.y);
    return mark_continuous(mix(sides.x, sides.y, ease.x), p);
}

fn corner_slope(cell: vec2f, corner: vec2f, inside: vec2f, grid: Lattice) -> f32 {
    return dot(random2(wrapped(cell + corner, grid), grid.hash, grid.seed) - 0.5, inside - corner);
}

// Ken Perlin's, with his quintic fade.
fn gradient_noise(p: vec2f, grid: Lattice) -> f32 {
    let cell = floor(p);
    let inside = p - cell;
    let ease = inside * inside * inside * (inside * (inside * 6.0 - 15.0) + 10.0);
    let below = vec2f(corner_slope(cell, vec2f(0.0), inside, grid), corner_slope(cell, vec2f(1.0, 0.0), inside, grid));
    let above = vec2f(corner_slope(cell, vec2f(0.0, 1.0), inside, grid), corner_slope(cell, vec2f(1.0), inside, grid));
    let sides = mix(below, above, ease.y);
    return mark_continuous(mix(sides.x, sides.y, ease.x) + 0.5, p);
}
