/// Gives an image a new alpha in place of its own.
///
/// - input = #808080: The image.
/// - alpha = 1 (0 to 1): From clear to opaque.
///
/// Example: {"input": "@image", "alpha": "@uv.x"}
fn main(input: Color, alpha: f32) -> Color {
    return vec4f(input.rgb, saturate(alpha));
}
