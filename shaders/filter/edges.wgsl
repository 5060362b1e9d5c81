/// Finds outlines with the Sobel operator, in whichever channel changes most. A step from 0 to 1 gives 1.
///
/// - input = #000000: The image. Edges in its alpha count too.
/// - strength = 1 (0 to 8): Multiplies the result.
/// - width = 1 (1 to 8): How far it looks to each side, in whole pixels.
/// - wrap = clamp (clamp | repeat | mirror): What lies beyond the edges. Repeat keeps a tile seamless.
///
/// Example: {"input": "@image", "strength": 3}
fn main(input: Color, strength: f32, width: f32, wrap: i32) -> f32 {
    let slopes = apply_sobel(premultiplied(input), width, wrap);
    let squared = slopes.across * slopes.across + slopes.up * slopes.up;
    return interpolate_pixels(vec4f(sqrt(max(brightest_channel(squared.rgb), squared.a))), wrap).x * strength;
}
