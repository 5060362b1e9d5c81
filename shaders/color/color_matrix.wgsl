/// Makes each channel from a mix of all three, on the graph's own numbers.
///
/// - input = #808080: The image.
/// - red = [1, 0, 0] (-2 to 2): How much red, green and blue go into red.
/// - green = [0, 1, 0] (-2 to 2): The same for green.
/// - blue = [0, 0, 1] (-2 to 2): The same for blue.
/// - offset = [0, 0, 0] (-1 to 1): What is then added to each.
///
/// Example: {"input": "@image", "red": [0, 0, 1], "blue": [1, 0, 0]}
fn main(input: Color, red: vec3f, green: vec3f, blue: vec3f, offset: vec3f) -> Color {
    return vec4f(vec3f(dot(input.rgb, red), dot(input.rgb, green), dot(input.rgb, blue)) + offset, input.a);
}
