/// Multiplies an image by a color, alpha included.
///
/// - input = #808080: The image.
/// - color = #ffffff: White changes nothing.
/// - amount = 1 (0 to 1): How much of it to use.
///
/// Example: {"input": "@image", "color": "#ffb070"}
fn main(input: Color, color: Color, amount: f32) -> Color {
    return input * mix(vec4f(1.0), color, amount);
}
