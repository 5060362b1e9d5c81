// Simplex noise on the grid of Stefan Gustavson and Ian McEwan, whose rows are one unit apart so that it can tile.

// Every other row is shifted by half a cell, so a tile needs an even number of rows.
fn simplex_cells(scale: vec2f, tiling: bool) -> vec2f {
    return cells_per_unit(scale * vec2f(1.0, 0.5), tiling) * vec2f(1.0, 2.0);
}

fn simplex_corner(p: vec2f, skewed: vec2f, spin: f32, grid: Lattice) -> vec3f {
    let corner = vec2f(skewed.x - 0.5 * skewed.y, skewed.y);
    let angle = TAU * corner_value(floor(corner), grid) + spin;
    let slope = vec2f(cos(angle), sin(angle));
    let away = p - corner;
    let height = dot(slope, away);
    let fade = max(0.8 - dot(away, away), 0.0);
    return fade * fade * fade * vec3f(fade * height, fade * slope - 8.0 * height * away);
}

// The noise from -1 to 1, then its derivatives along x and y. `spin` turns every corner's gradient, in radians.
fn simplex(p: vec2f, spin: f32, grid: Lattice) -> vec3f {
    let skewed = vec2f(p.x + 0.5 * p.y, p.y);
    let first = floor(skewed);
    let inside = skewed - first;
    let second = first + select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), inside.x > inside.y);
    let ends = simplex_corner(p, first, spin, grid) + simplex_corner(p, first + 1.0, spin, grid);
    let noise = 10.9 * (ends + simplex_corner(p, second, spin, grid));
    return vec3f(mark_continuous(noise.x, p), mark_continuous(noise.y, p), mark_continuous(noise.z, p));
}
