/// Stretches a range of tones over another, and clips those beyond it.
///
/// - input = #808080: The image.
/// - black = 0 (0 to 1): The tone that becomes black.
/// - white = 1 (0 to 1): The tone that becomes white.
/// - gamma = 1 (0.1 to 4): Higher values lighten the tones between them.
/// - output_black = 0 (0 to 1): The tone that black then gets.
/// - output_white = 1 (0 to 1): The tone that white then gets.
///
/// Example: {"input": "@image", "black": 0.15, "white": 0.8, "gamma": 1.3}
fn main(input: Color, black: f32, white: f32, gamma: f32, output_black: f32, output_white: f32) -> Color {
    let t = channel_ramps(vec3f(black), vec3f(white), input_to_tones(input.rgb));
    let exponent = 1.0 / max(gamma, 1e-3);
    let bent = vec3f(power(t.r, exponent), power(t.g, exponent), power(t.b, exponent));
    return vec4f(input_from_tones(output_black + (output_white - output_black) * bent), input.a);
}
