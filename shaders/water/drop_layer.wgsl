struct Layer {
    /// The height of the drops and beads.
    drop: f32,
    /// Where they have wiped the glass.
    trail: f32,
}

const CELLS = vec2f(12.0, 2.0);

// Staggers the lanes.
fn head_start(lane: f32, hash: i32, seed: i32) -> f32 {
    let classic = fract(sin((lane + f32(seed)) * 12345.564) * 7658.76);
    return select(random(vec2f(lane, 0.0), hash, seed + 1), classic, hash == CLASSIC);
}

/// Drops that slide down glass in fits and starts, and leave trails with beads in them.
///
/// The method is that of "Heartfelt" by Martijn Steinrucken: a grid of tall cells slides down, and the drop in each
/// cell climbs against it, so that it seems to stick, and then slips.
///
/// - p = @centered: The position.
/// - scale = 1 (0.3 to 4): At 1 there are twelve lanes in one unit of p.
/// - size = 0.4 (0.1 to 0.5): The radius of a drop, as a share of its lane.
/// - wobble = 1 (0 to 2): How much the drops meander.
/// - beads = 1 (0 to 1): How high the beads in the trails are.
/// - amount = 1 (0 to 1): Scales both outputs.
/// - speed = 0.2 (0 to 1): Life cycles in a second.
/// - time = @time: The clock, in seconds.
/// - seed = 0 (0 to 100): Picks another pattern.
/// - hash = integer (integer | classic): Integer looks the same on every GPU. Classic is the articles' float hash.
///
/// Example: {"scale": 0.6}
fn main(
    p: vec2f, scale: f32, size: f32, wobble: f32, beads: f32, amount: f32, speed: f32, time: f32, seed: i32,
    hash: i32,
) -> Layer {
    let on_glass = p * scale;
    let lane = floor(on_glass.x * CELLS.x);
    // The whole rows that have gone by are kept apart, so that the fraction stays exact for hours.
    let fallen = time * speed * 0.75 * CELLS.y;
    let rows = on_glass.y * CELLS.y + fract(fallen) + head_start(lane, hash, seed) * CELLS.y;
    let dice = random3(vec2f(lane, floor(rows) + floor(fallen)), vec2f(35.2, 2376.1), hash, seed);
    let inside = vec2f(on_glass.x * CELLS.x - lane, rows - floor(rows));

    let age = fract(fract(time * speed) + dice.z);
    let height = 0.05 + 0.9 * swell(0.85, age);
    let room = 0.7 * wobble * (0.5 - abs(dice.x - 0.5)) * (dice.z - 0.5);
    let meander = sin(on_glass.y * 20.0 + sin(on_glass.y * 20.0));
    let from_drop = inside - vec2f(0.15 + 0.7 * dice.x + room * meander, height);
    let drop = smoothstep(max(size, 1e-6), 0.0, length(from_drop * vec2f(1.0, CELLS.x / CELLS.y)));

    // The trail starts at the drop, and has dried by the top of the cell.
    let wetness = smoothstep(1.0, height, inside.y);
    let width = sqrt(wetness);
    let behind = smoothstep(-0.02, 0.02, from_drop.y);
    let trail = smoothstep(0.23 * width, 0.15 * wetness, abs(from_drop.x)) * behind * wetness;
    let bead = smoothstep(0.3, 0.0, length(vec2f(from_drop.x, fract(on_glass.y * 10.0) - 0.5)));
    return Layer(mark_continuous(drop + bead * beads * width * behind, p) * amount, mark_continuous(trail, p) * amount);
}
