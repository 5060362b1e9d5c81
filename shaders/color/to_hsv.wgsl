struct Hsv {
    /// Turns of the color wheel, from red through green and blue. A gray has 0.
    hue: f32,
    /// From 0 for a gray to 1 for a pure color.
    saturation: f32,
    /// The greatest channel.
    value: f32,
    /// The alpha, as it was.
    alpha: f32,
}

/// Takes a color apart into hue, saturation and value, as a color picker does.
///
/// - input = #808080: The image.
///
/// Example: {"input": "@image"}
fn main(input: Color) -> Hsv {
    let tones = to_tones(input.rgb);
    let value = brightest_channel(tones);
    return Hsv(hue_of(tones), quotient(chroma_of(tones), value), value, input.a);
}
