/// The distance to a regular polygon, negative inside.
///
/// - p = @centered: The position.
/// - center = [0, 0] (-1 to 1): Its middle.
/// - radius = 0.35 (0 to 1): From the middle to a corner.
/// - sides = 6 (3 to 16): How many, at least 3.
/// - angle = 0 (-180 to 180): How far it is turned, in degrees counterclockwise. At 0 a corner points up.
fn main(p: vec2f, center: vec2f, radius: f32, sides: i32, angle: f32) -> f32 {
    let corners = f32(max(sides, 3));
    return star_distance(turned(p - center, -angle), corners, abs(radius), abs(radius) * cos(PI / corners));
}
