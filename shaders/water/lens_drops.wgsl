struct Beads {
    /// To the edge of the water, negative inside. It is exact only near a bead.
    distance: f32,
    /// From the middle of the bead, and one unit long at its edge.
    local: vec2f,
    /// The bead's radius, in the units of p.
    radius: f32,
    /// 1 where a bead has just run by, and 0 where the glass has misted again.
    wiped: f32,
}

// The first layers hold the large beads, which are heavy enough to run.
const RUNNING_LAYERS = 4;

// One layer is a grid whose columns are shifted up by chance. A bead never leaves its cell, so one cell is enough.
fn beads_in_layer(p: vec2f, width: f32, runs: bool, amount: f32, lives: f32, seed: i32) -> Beads {
    let height = select(1.0, 2.6, runs);
    let across = p.x / width + random(vec2f(0.0), 0, seed + 1);
    let up = p.y / (width * height) + random(vec2f(floor(across), 1.0), 0, seed + 1);
    let cell = floor(vec2f(across, up));
    let here = (vec2f(across, up) - cell) * vec2f(1.0, height);

    // The clock is split before it meets a position, which keeps it exact however late it is.
    let since = fract(lives) + random(cell, 0, seed);
    let life = (i32(modulo(floor(lives), 65536.0)) + i32(since)) & 0xffff;
    let age = fract(since);
    let bits = scramble(cell_bits(cell, seed) + u32(life));
    let place = unpack_bytes(bits);
    let nature = unpack_bytes(scramble(bits));

    let full = mix(0.15, 0.29, nature.x);
    let landed = smooth_ramp(0.0, 0.015, age) * f32(nature.y < amount);
    let left = 1.0 - smooth_ramp(0.7, 1.0, age);
    let grown = landed * mix(0.78, 1.0, smooth_ramp(0.0, 0.45, age)) * left;

    // It clings, lets go and slows again, along a path that winds.
    let room = 0.4 - full;
    let start = vec2f(0.5 + room * (place.x - 0.5), height - 0.5 + room * (2.0 * place.y - 1.0));
    let top = start.y - (height - 1.0) * 0.4 * place.z;
    let run = select(0.0, ramp(0.3 + 0.3 * nature.z, 0.95, age), runs);
    let fallen = run * run * (3.0 - 2.0 * run);
    let level = mix(top, 0.55, fallen);
    let bend = sin(here.y * 2.8 + TAU * place.w);
    let from_path = here.x - start.x - 0.5 * room * bend * select(0.4, 0.7, runs);

    // Its weight makes it narrow above and full below, and speed draws out a tail.
    let above = here.y - level;
    let pace = 4.0 * run * (1.0 - run);
    let high = smooth_ramp(-full, 1.5 * full, above);
    let taper = 1.0 + high * (0.25 * nature.w + 0.3 * pace);
    let offset = vec2f(from_path * taper, above / (1.0 + 0.5 * pace * high));
    let radius = full * grown;
    // A bead with no size left is pushed away, so that it does not pull at its neighbors.
    let distance = (length(offset) - radius + 0.15 * (1.0 - ramp(0.0, 0.3, grown))) * width;

    let behind = smooth_ramp(-0.1, 0.1, above) * smooth_ramp(top + 0.25, top - 0.15, here.y);
    let wiped = smooth_ramp(full, 0.4 * full, abs(from_path)) * behind * ramp(0.0, 0.2, run) * landed * left;
    return Beads(distance, offset / max(length(offset), max(radius, 1e-4)), radius * width, wiped);
}

fn unpack_bytes(bits: u32) -> vec4f {
    return (vec4f(vec4i((vec4u(bits) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u))) + 0.5) / 256.0;
}

/// Beads of rain on a lens, which land, swell, run and dry. Those that touch flow together.
///
/// - p = @centered: The position.
/// - amount = 0.6 (0 to 1): From dry glass to a downpour.
/// - size = 0.12 (0.02 to 0.2): The radius of the largest beads, in the units of p.
/// - lifetime = 9 (1 to 30): About how many seconds a bead lasts.
/// - layers = 7 (1 to 12, fixed): How many sizes of bead there are, up to 12. Each is smaller than the last.
/// - time = @time: The clock, in seconds.
/// - seed = 0 (0 to 100): Picks another pattern.
fn main(p: vec2f, amount: f32, size: f32, lifetime: f32, layers: i32, time: f32, seed: i32) -> Beads {
    var width = max(abs(size), 1e-4) / 0.29;
    var water = Beads(width, vec2f(0.0), 0.0, 0.0);
    var shapes = vec4f(0.0);
    for (var layer = 0; layer < clamp(layers, 1, 12); layer++) {
        let runs = layer < RUNNING_LAYERS;
        let lives = quotient(time, lifetime) * (1.0 + 0.0371 * f32(layer));
        let bead = beads_in_layer(p, width, runs, amount * select(0.4, 1.0, runs), lives, 32 * seed + 2 * layer);
        // A runner sweeps up the small beads in its way.
        let distance = bead.distance + select(0.4 * width * water.wiped, 0.0, runs);

        // Inigo Quilez's polynomial smooth minimum.
        let reach = 0.09 * width;
        let share = ramp(-reach, reach, water.distance - distance);
        water.distance = mix(water.distance, distance, share) - reach * share * (1.0 - share);
        water.wiped = max(water.wiped, bead.wiped);

        // Where beads overlap, the deeper one has more say in the shape.
        let depth = max(reach - distance, 0.0);
        shapes += vec4f(bead.local, bead.radius, 1.0) * (depth * depth * depth * width);
        width *= select(0.66, 0.86, layer < RUNNING_LAYERS - 1);
    }
    let shape = shapes.xyz * quotient(1.0, shapes.w);
    let local = vec2f(mark_continuous(shape.x, p), mark_continuous(shape.y, p));
    return Beads(mark_continuous(water.distance, p), local, mark_continuous(shape.z, p), mark_continuous(water.wiped, p));
}
