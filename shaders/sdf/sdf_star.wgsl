/// The distance to a star, negative inside.
///
/// - p = @centered: The position.
/// - center = [0, 0] (-1 to 1): Its middle.
/// - radius = 0.38 (0 to 1): From the middle to a tip.
/// - points = 5 (2 to 16): How many tips, at least 2.
/// - inner = 0.45 (0 to 1): From the middle to a notch, as a share of the radius.
/// - angle = 0 (-180 to 180): How far it is turned, in degrees counterclockwise. At 0 a tip points up.
fn main(p: vec2f, center: vec2f, radius: f32, points: i32, inner: f32, angle: f32) -> f32 {
    return star_distance(turned(p - center, -angle), f32(max(points, 2)), abs(radius), abs(radius * inner));
}
