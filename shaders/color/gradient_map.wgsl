/// Paints an image with a gradient, from its darkest tones to its lightest.
///
/// - input = #808080: The image, or a number, which is the position in the gradient.
/// - gradient = [[0, "#000000"], [1, "#ffffff"]]: The color for each tone. Where it is clear, the image stays.
/// - amount = 1 (0 to 1): How much of it to use.
///
/// Example: {"input": "@image", "gradient": [[0.1, "#1e1b4b"], [0.5, "#e11d48"], [0.85, "#fde68a"]]}
fn main(input: Color, gradient: Gradient, amount: f32) -> Color {
    let paint = gradient_color(gradient, luminance(input_to_tones(input.rgb)));
    return vec4f(mix(input.rgb, paint.rgb, paint.a * amount), input.a);
}
