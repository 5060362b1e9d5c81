/// Twists an image about a point, most of all in the middle.
///
/// - input = 0: What to twist.
/// - angle = 90 (-720 to 720): How far the middle turns, in degrees counterclockwise.
/// - radius = 0.5 (0 to 1.5): Where the twist ends, in frame heights.
/// - center = [0, 0] (-1 to 1): The point.
/// - uv = @uv: The position.
///
/// Example: {"input": "@image", "angle": 240}
fn main(input: Vector, angle: f32, radius: f32, center: vec2f, uv: vec2f) -> Moved {
    let p = to_centered(uv) - center;
    let grip = 1.0 - smooth_ramp(0.0, abs(radius), length(p));
    return read_at(input, to_uv(center + turned(p, -angle * grip)));
}
