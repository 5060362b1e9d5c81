/// Lights an image from one side, as if its bright parts were raised.
///
/// - input = #808080: The image.
/// - strength = 1 (0 to 8): How deep the relief looks.
/// - angle = 135 (-180 to 180): Where the light comes from, in degrees counterclockwise from the right.
/// - width = 1 (1 to 8): How far it looks to each side, in whole pixels.
/// - keep = 0 (0 to 1): From plain gray to the image's own colors.
/// - wrap = clamp (clamp | repeat | mirror): What lies beyond the edges. Repeat keeps a tile seamless.
///
/// Example: {"input": "@image", "strength": 4}
fn main(input: Color, strength: f32, angle: f32, width: f32, keep: f32, wrap: i32) -> Color {
    let slopes = apply_sobel(vec4f(luminance(input.rgb) * input.a), width, wrap);
    let facing = -dot(vec2f(slopes.across.x, slopes.up.x), turned(vec2f(0.5 * strength, 0.0), angle));
    let lit = mix(vec3f(0.5), input.rgb, keep) + interpolate_pixels(vec4f(facing), wrap).x;
    return vec4f(max(lit, vec3f(0.0)), input.a);
}
