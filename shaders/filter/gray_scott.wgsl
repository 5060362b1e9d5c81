struct Reaction {
    /// The food that is missing and the growth, in whole cells. Lead it back to `input` through `previous_frame`.
    state: vec2f,
    /// The growth, smooth between the cells. It is mostly from 0 to 0.4.
    growth: f32,
    /// How fast the growth rises along each axis, per cell.
    slope: vec2f,
}

// One step in time. Each cell holds the missing food, the growth, and its own feed and kill rates.
fn reacted(dish: Picture, here: vec2f, wrap: i32) -> vec4f {
    let cell = texel(dish, here);
    var spread = -cell.xy;
    for (var i = 0; i < 9; i++) {
        let step = vec2f(vec2i(i % 3, i / 3) - 1);
        if i != 4 {
            spread += texel_with_wrap(dish, here + step, wrap).xy * select(0.05, 0.2, i % 2 == 1);
        }
    }
    let eaten = (1.0 - cell.x) * cell.y * cell.y;
    let change = spread * vec2f(1.0, 0.5) + eaten - cell.xy * vec2f(cell.z, cell.z + cell.w);
    return vec4f(saturate(cell.xy + change), cell.zw);
}

// The cubic B-spline's weight for a cell at this offset, and its derivative.
fn spline(offset: f32) -> vec2f {
    let far = max(2.0 - abs(offset), 0.0);
    let near = max(1.0 - abs(offset), 0.0);
    let weight = far * far * far - 4.0 * near * near * near;
    return vec2f(weight, sign(offset) * (12.0 * near * near - 3.0 * far * far)) / 6.0;
}

/// One frame of Gray and Scott's reaction and diffusion, in which a growth eats a food and makes spots and mazes.
///
/// It runs on a grid of its own, so the pattern has one size at any resolution. The weights are those of Karl Sims.
///
/// - input = [0, 0]: The `state` of the frame before. Zeros are a dish full of food.
/// - sow = 0 (0 to 1): Plants growth wherever it is 1.
/// - feed = 0.037 (0.01 to 0.08): How fast the food comes back.
/// - kill = 0.06 (0.045 to 0.07): How fast the growth dies.
/// - rows = 180 (32 to 720, per frame): Cells in the frame's height, but no more than it has pixels.
/// - steps = 8 (1 to 16, fixed): Steps in each frame, up to 16. Each is a pass over the grid.
/// - wrap = clamp (clamp | repeat | mirror): What lies beyond the edges. Repeat keeps a tile seamless.
///
/// Example: {"sow": "@dots"}
fn main(input: vec2f, sow: f32, feed: f32, kill: f32, rows: f32, steps: i32, wrap: i32) -> Reaction {
    let size = max(round(frame_size() * saturate(rows / frame_size().y)), vec2f(1.0));
    let here = current_uv() * size;
    // Reading at a pixel's center keeps the trip through the frame from blurring the cells.
    let before = at(vec4f(input, 0.0, 0.0), (floor(current_pixel()) + 0.5) / frame_size()).xy;
    var dish = store(vec4f(mix(before, vec2f(0.5), saturate(sow)), feed, kill), size, 1, 1000);
    for (var i = 0; i < clamp(steps, 1, 16); i++) {
        dish = store(reacted(dish, here, wrap), size, 1, 1000);
    }

    var sum = vec3f(0.0);
    for (var i = 0; i < 16; i++) {
        let cell = floor(here - 0.5) + vec2f(vec2i(i % 4, i / 4)) - 0.5;
        let across = spline(here.x - cell.x);
        let up = spline(here.y - cell.y);
        sum += texel_with_wrap(dish, cell, wrap).y * across.xyx * up.xxy;
    }
    return Reaction(texel_with_wrap(dish, here, wrap).xy, sum.x, sum.yz);
}
