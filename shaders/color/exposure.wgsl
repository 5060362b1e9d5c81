/// Lets more or less light into an image, as a camera does.
///
/// - input = #808080: The image.
/// - stops = 0 (-4 to 4): Each one doubles the light. In a stored graph, the numbers count as having a gamma of 2.2.
///
/// Example: {"input": "@image", "stops": 1.5}
fn main(input: Color, stops: f32) -> Color {
    return gained(input, gain_of_stops(vec3f(stops)));
}
