// From -1 to 1 for the `share` of cells that slip, and 0 for the rest.
fn slip(cell: vec2f, share: f32, seed: i32) -> f32 {
    let dice = random2(floor(cell), 0, seed);
    return select(0.0, 2.0 * dice.y - 1.0, dice.x < share);
}

/// A broken video signal: bands and blocks jump sideways, and their colors come apart.
///
/// - input = #808080: The image.
/// - amount = 0.3 (0 to 1): The fraction of bands that jump. At 0 the image is unchanged.
/// - bands = 12 (2 to 60): Bands in the height of the frame.
/// - shift = 0.1 (0 to 0.5): The farthest that a band jumps, in frame heights.
/// - split = 0.2 (0 to 1): How far red and blue part from green, as a share of the jump.
/// - rate = 8 (0 to 60): New glitches in a second.
/// - seed = 0 (0 to 100): Picks other glitches.
/// - time = @time: The clock, in seconds.
/// - wrap = clamp (clamp | repeat | mirror): What lies beyond the edges. Repeat keeps a tile seamless.
///
/// Example: {"input": "@image", "amount": 0.7, "shift": 0.25}
fn main(
    input: Color, amount: f32, bands: f32, shift: f32, split: f32, rate: f32, seed: i32, time: f32, wrap: i32,
) -> Color {
    let now = ticking_seed(seed, time, rate);
    let p = to_centered(current_uv()) * bands;
    let of_band = slip(vec2f(0.0, p.y), amount, now);
    let of_block = slip(p * vec2f(0.25, 3.0), 0.25 * amount, now + 1009);
    let jump = vec2f((of_band + of_block) * shift * frame_size().y, 0.0);
    let source = picture(premultiplied(input));
    let green = current_pixel() - jump;
    let apart = jump * split;
    let red = tap_with_wrap(source, green - apart, wrap);
    let blue = tap_with_wrap(source, green + apart, wrap);
    return from_three_channels(red, tap_with_wrap(source, green, wrap), blue);
}
