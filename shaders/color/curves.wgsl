/// Reshapes tones with a curve for each channel, and then with one for all three.
///
/// - input = #808080: The image.
/// - master = [[0, 0], [1, 1]]: The curve for all channels.
/// - red = [[0, 0], [1, 1]]: The curve for red.
/// - green = [[0, 0], [1, 1]]: The curve for green.
/// - blue = [[0, 0], [1, 1]]: The curve for blue.
///
/// Example: {"input": "@image", "master": [[0, 0, "smooth"], [1, 1]], "blue": [[0, 0.25], [1, 0.75]]}
fn main(input: Color, master: Curve, red: Curve, green: Curve, blue: Curve) -> Color {
    let tones = input_to_tones(input.rgb);
    let shaped = vec3f(
        curve_value(master, curve_value(red, tones.r)),
        curve_value(master, curve_value(green, tones.g)),
        curve_value(master, curve_value(blue, tones.b)),
    );
    return vec4f(input_from_tones(shaped), input.a);
}
