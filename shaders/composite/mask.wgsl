/// Cuts an image out, so that it is clear where a mask is black or clear.
///
/// - input = #808080: The image.
/// - mask = 1 (0 to 1): How much of it to keep. A number or an image.
/// - channel = luminance (luminance | alpha): Whether the mask's brightness counts too, or its alpha alone.
/// - invert = false: Keeps the rest instead.
///
/// Example: {"input": "@image", "mask": "@rings", "invert": true}
fn main(input: Color, mask: Color, channel: i32, invert: bool) -> Color {
    let kept = saturate(mask.a * select(luminance(mask.rgb), 1.0, channel == 1));
    return vec4f(input.rgb, input.a * select(kept, 1.0 - kept, invert));
}
