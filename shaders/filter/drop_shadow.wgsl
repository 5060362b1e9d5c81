/// Puts a soft shadow behind the opaque parts of an image.
///
/// - input = #00000000: The image, with some of it clear.
/// - offset = [0.02, -0.02] (-0.2 to 0.2): Where the shadow falls, in frame heights.
/// - softness = 0.015 (0 to 0.1, per frame): The standard deviation of its blur, in frame heights.
/// - color = #00000099: Its color and opacity.
/// - background = #00000000: What it falls on.
/// - wrap = clamp (clamp | repeat | mirror): What lies beyond the edges. Repeat keeps a tile seamless.
///
/// Example: {"input": "@stroke.rgbr", "offset": [0.04, -0.04], "background": "#e8e4da"}
fn main(input: Color, offset: vec2f, softness: f32, color: Color, background: Color, wrap: i32) -> Color {
    let outline = blur_with_wrap(vec4f(input.a), softness * frame_size().y, wrap);
    return over(input, over(color, background, nearby(outline, -offset).x), 1.0);
}
