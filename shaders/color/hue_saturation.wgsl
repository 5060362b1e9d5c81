/// Turns an image's hues around the color wheel, and makes them duller or richer.
///
/// - input = #808080: The image.
/// - hue = 0 (-180 to 180): In degrees. At 120, red becomes green.
/// - saturation = 1 (0 to 3): At 0 all is gray, and 1 changes nothing.
///
/// Example: {"input": "@image", "hue": 120, "saturation": 1.4}
fn main(input: Color, hue: f32, saturation: f32) -> Color {
    let tones = to_tones(input.rgb);
    let rotated = color_of_hue(hue_of(tones) + hue / 360.0, chroma_of(tones), brightest_channel(tones));
    // This lets the compiler drop the wheel when the hue is left alone.
    let shifted = select(rotated, tones, hue == 0.0);
    return vec4f(from_tones(mix(vec3f(luminance(shifted)), shifted, saturation)), input.a);
}
