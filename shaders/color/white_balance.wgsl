/// Warms or cools the light in an image. Grays stay as bright as they were.
///
/// - input = #808080: The image.
/// - temperature = 0 (-2 to 2): From blue to amber, in stops of red over blue.
/// - tint = 0 (-1 to 1): From green to magenta, in stops of red and blue over green.
///
/// Example: {"input": "@image", "temperature": 1.5}
fn main(input: Color, temperature: f32, tint: f32) -> Color {
    let gain = gain_of_stops(vec3f(0.5 * temperature, -tint, -0.5 * temperature));
    return gained(input, gain / luminance(gain));
}
