/// Turns an image into its negative.
///
/// - input = #808080: The image.
/// - amount = 1 (0 to 1): How much of it to use. Halfway, all is gray.
///
/// Example: {"input": "@image"}
fn main(input: Color, amount: f32) -> Color {
    return vec4f(input_from_tones(input_to_tones(input.rgb) * (1.0 - 2.0 * amount) + amount), input.a);
}
