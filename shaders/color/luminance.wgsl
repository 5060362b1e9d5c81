struct Brightness {
    /// The image in grays, with its alpha.
    out: Color,
    /// The same as one number.
    value: f32,
}

/// How bright an image is, by the weights of Rec. 709 on the graph's own numbers.
///
/// - input = #808080: The image.
///
/// Example: {"input": "@image"}
fn main(input: Color) -> Brightness {
    let value = luminance(input.rgb);
    return Brightness(vec4f(vec3f(value), input.a), value);
}
