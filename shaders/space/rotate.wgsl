/// Turns a position about a point. What is drawn with that position turns the other way.
///
/// - p = @centered: The position.
/// - angle = 0 (-180 to 180): Counterclockwise, in degrees.
/// - center = [0, 0] (-1 to 1): The point that stays.
///
/// Example: {"angle": 30}
fn main(p: vec2f, angle: f32, center: vec2f) -> vec2f {
    return turned(p - center, angle) + center;
}
