/// The distance to a circle, negative inside.
///
/// - p = @centered: The position.
/// - center = [0, 0] (-1 to 1): Its middle.
/// - radius = 0.3 (0 to 1): Its radius.
///
/// Example: {"center": [-0.18, 0.05]}
fn main(p: vec2f, center: vec2f, radius: f32) -> f32 {
    return mark_interior(distance(p, center) - radius, radius, DISC_LIMIT_ROUND);
}
