/// The dark gaps between the lines of a cathode-ray tube. Lines too fine for the pixels fade to an even shade.
///
/// - input = #808080: The image.
/// - count = 120 (10 to 540): Lines in one unit of p.
/// - strength = 0.5 (0 to 1): At 1 the gaps are black.
/// - speed = 0 (-20 to 20): Lines that roll up past a point in a second.
/// - p = @centered: The position.
/// - time = @time: The clock, in seconds.
///
/// Example: {"input": "@image", "count": 36, "strength": 0.7}
fn main(input: Color, count: f32, strength: f32, speed: f32, p: vec2f, time: f32) -> Color {
    let lines = p.y * count;
    let gap = 0.5 - 0.5 * cos(TAU * (lines - fract(time * speed))) * resolved_share(lines);
    return vec4f(input.rgb * (1.0 - strength * gap), input.a);
}
