/// Darkens an image toward its corners.
///
/// - input = #808080: The image.
/// - strength = 1 (0 to 4): At 1 the corners are half as bright.
/// - roundness = 0 (0 to 1): From the shape of the frame to a circle.
/// - color = #000000: What it fades to.
/// - uv = @uv: The position.
///
/// Example: {"input": "@image", "strength": 2}
fn main(input: Color, strength: f32, roundness: f32, color: Color, uv: vec2f) -> Color {
    // The circle passes through the corners, so that they are as dark whatever the roundness.
    let circle = normalize(frame_size()) * sqrt(2.0);
    let from_middle = (uv - 0.5) * mix(vec2f(1.0), circle, roundness);
    let shade = min(strength * dot(from_middle, from_middle), 1.0);
    return vec4f(mix(input.rgb, color.rgb, shade * color.a), input.a);
}
