// From the W3C's Filter Effects.
const TONING = mat3x3f(0.393, 0.349, 0.272, 0.769, 0.686, 0.534, 0.189, 0.168, 0.131);

/// Browns an image like an old photograph.
///
/// - input = #808080: The image.
/// - amount = 1 (0 to 1): How much of it to use.
///
/// Example: {"input": "@image"}
fn main(input: Color, amount: f32) -> Color {
    let tones = to_tones(input.rgb);
    return vec4f(from_tones(mix(tones, TONING * tones, amount)), input.a);
}
