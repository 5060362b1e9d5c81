/// The distance to a rectangle with round corners, negative inside. The formula is Inigo Quilez's.
///
/// - p = @centered: The position.
/// - center = [0, 0] (-1 to 1): Its middle.
/// - size = [0.8, 0.5] (0 to 2): Its width and height.
/// - radius = 0.1 (0 to 0.5): Of all corners, or of four clockwise from the top left. At most half the shorter side.
///
/// Example: {"radius": [0.25, 0.05, 0.15, 0]}
fn main(p: vec2f, center: vec2f, size: vec2f, radius: vec4f) -> f32 {
    let away = p - center;
    let half = 0.5 * abs(size);
    let side = select(radius.xw, radius.yz, away.x > 0.0);
    let corner = clamp(select(side.y, side.x, away.y > 0.0), 0.0, min(half.x, half.y));
    let beyond = abs(away) - half + corner;
    let distance = length(max(beyond, vec2f(0.0))) + min(max(beyond.x, beyond.y), 0.0) - corner;
    return mark_box_interior(distance, half, DISC_LIMIT_COMPACT);
}
