/// The red, green and blue stripes of a cathode-ray tube, seen from close by.
///
/// - input = #808080: The image.
/// - size = 6 (3 to 24): The width of three stripes, in pixels. Multiples of 3 are the crispest.
/// - style = slots (stripes | slots): Unbroken stripes, or short ones laid like bricks.
/// - strength = 0.7 (0 to 1): At 1 each stripe shows only its own channel.
/// - gain = 1.8 (1 to 3): Makes up for the light that the mask stops.
///
/// Example: {"input": "@image", "size": 9}
fn main(input: Color, size: f32, style: i32, strength: f32, gain: f32) -> Color {
    let width = 1.0 / clamp(size, 1.0, 4096.0);
    let triads = current_pixel() * width;
    var mask = vec3f(0.0);
    for (var channel = 0; channel < 3; channel++) {
        mask[channel] = band_coverage(triads.x - (f32(channel) + 0.5) / 3.0, 1.0 / 3.0, width);
    }
    if style == 1 {
        mask *= 1.0 - band_coverage(triads.y + 0.5 * floor(triads.x) + 1.0 / 12.0, 1.0 / 6.0, width);
    }
    return vec4f(input.rgb * mix(vec3f(1.0), mask, strength) * gain, input.a);
}
