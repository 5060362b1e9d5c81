/// Cuts each channel down to a few even steps, from black to white.
///
/// - input = #808080: The image.
/// - steps = 8 (2 to 32): How many are left.
///
/// Example: {"input": "@image", "steps": 4}
fn main(input: Color, steps: i32) -> Color {
    let last = f32(max(steps, 2) - 1);
    let index = clamp(floor(input_to_tones(input.rgb) * (last + 1.0)), vec3f(0.0), vec3f(last));
    return vec4f(input_from_tones(index / last), input.a);
}
