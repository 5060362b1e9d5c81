/// Film grain, which is strongest in the middle tones and leaves black and white clean.
///
/// - input = #808080: The image.
/// - amount = 0.1 (0 to 0.5): The most that it moves a middle gray.
/// - scale = 500 (50 to 1500): Grains in one unit of p.
/// - colored = false (fixed): Gives each channel its own grain.
/// - rate = 24 (0 to 60): New patterns in a second.
/// - seed = 0 (0 to 100): Picks another pattern.
/// - p = @centered: The position.
/// - time = @time: The clock, in seconds.
///
/// Example: {"input": "@image", "amount": 0.18, "scale": 150}
fn main(input: Color, amount: f32, scale: f32, colored: bool, rate: f32, seed: i32, p: vec2f, time: f32) -> Color {
    // Square to the pixels, the grains would beat against them.
    let place = turned(p * scale, 30.0);
    var noise = vec3f(0.0);
    for (var channel = 0; channel < 3; channel++) {
        let own_seed = ticking_seed(seed, time, rate) + select(0, 1009 * channel, colored);
        noise[channel] = 2.0 * value_noise(place, Lattice(0, own_seed, vec2f(0.0))) - 1.0;
    }
    let tone = saturate(luminance(input.rgb));
    return vec4f(max(input.rgb + noise * (amount * 4.0 * tone * (1.0 - tone)), vec3f(0.0)), input.a);
}
