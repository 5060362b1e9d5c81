/// Makes an image white where it is light, and black where it is dark.
///
/// - input = #808080: The image.
/// - level = 0.5 (0 to 1): The tone where white begins.
/// - softness = 0 (0 to 1): How wide a range of tones about that level comes out gray.
///
/// Example: {"input": "@image", "softness": 0.03}
fn main(input: Color, level: f32, softness: f32) -> Color {
    let reach = 0.5 * abs(softness);
    let tone = smooth_ramp(level - reach, level + reach, luminance(input_to_tones(input.rgb)));
    return vec4f(input_from_tones(vec3f(tone)), input.a);
}
