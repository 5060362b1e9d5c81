/// Changes from one image to another in patches, in the order that a pattern gives.
///
/// - input = #000000: The image at the start.
/// - other = #ffffff: The image at the end.
/// - progress = 0.5 (0 to 1): How far the change has come.
/// - pattern = @value_noise: Places where it is 0 change first, and those where it is 1 last.
/// - softness = 0.1 (0 to 1): How wide a range of the pattern is changing at once.
///
/// Example: {"input": "@image", "other": "#172033", "pattern": "@fbm", "progress": 0.45, "softness": 0.04}
fn main(input: Color, other: Color, progress: f32, pattern: f32, softness: f32) -> Color {
    return transition(input, other, pattern, progress, softness);
}
