/// The distance to a rectangle, negative inside. The formula is Inigo Quilez's.
///
/// - p = @centered: The position.
/// - center = [0, 0] (-1 to 1): Its middle.
/// - size = [0.6, 0.4] (0 to 2): Its width and height.
///
/// Example: {"center": [0.2, -0.1]}
fn main(p: vec2f, center: vec2f, size: vec2f) -> f32 {
    let beyond = abs(p - center) - 0.5 * size;
    let distance = length(max(beyond, vec2f(0.0))) + min(max(beyond.x, beyond.y), 0.0);
    return mark_box_interior(distance, 0.5 * size, DISC_LIMIT_COMPACT);
}
