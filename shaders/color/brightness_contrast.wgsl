/// Spreads an image's tones about the middle gray, and lifts them. Nothing is clipped.
///
/// - input = #808080: The image.
/// - brightness = 0 (-1 to 1): What is added to every tone.
/// - contrast = 1 (0 to 3): At 0 all is gray, and 1 changes nothing.
///
/// Example: {"input": "@image", "brightness": 0.08, "contrast": 1.6}
fn main(input: Color, brightness: f32, contrast: f32) -> Color {
    let tones = input_to_tones(input.rgb) * contrast + (0.5 - 0.5 * contrast + brightness);
    return vec4f(input_from_tones(tones), input.a);
}
