/// Parts red from blue toward the edges, like a cheap lens.
///
/// - input = #808080: The image.
/// - amount = 0.01 (-0.05 to 0.05): How much larger the red image is than the green. Blue is as much smaller.
/// - center = [0, 0] (-1 to 1): Where they agree, in frame heights from the middle.
/// - shift = [0, 0] (-0.05 to 0.05): Moves all of red this way and blue the other, in frame heights.
///
/// Example: {"input": "@image", "amount": 0.04}
fn main(input: Color, amount: f32, center: vec2f, shift: vec2f) -> Color {
    let apart = (to_centered(current_uv()) - center) * amount + shift;
    let light = premultiplied(input);
    return from_three_channels(nearby(light, -apart), light, nearby(light, apart));
}
