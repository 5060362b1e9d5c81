/// A color from its hue, saturation and value, as a color picker gives them.
///
/// - hue = 0 (0 to 1): Turns of the color wheel, from red through green and blue.
/// - saturation = 1 (0 to 1): From gray to a pure color.
/// - value = 1 (0 to 1): From black to full brightness.
/// - alpha = 1 (0 to 1): From clear to opaque.
///
/// Example: {"hue": "@uv.x", "saturation": "@uv.y"}
fn main(hue: f32, saturation: f32, value: f32, alpha: f32) -> Color {
    return vec4f(from_tones(color_of_hue(hue, saturation * value, value)), alpha);
}
