/// The distance to a plus sign, negative inside.
///
/// - p = @centered: The position.
/// - center = [0, 0] (-1 to 1): Its middle.
/// - size = 0.7 (0 to 2): How long each bar is.
/// - thickness = 0.22 (0 to 1): How wide each bar is, at most its length.
/// - angle = 0 (-180 to 180): How far it is turned, in degrees counterclockwise.
fn main(p: vec2f, center: vec2f, size: f32, thickness: f32, angle: f32) -> f32 {
    let away = abs(turned(p - center, -angle));
    let folded = vec2f(max(away.x, away.y), min(away.x, away.y));
    let corner = 0.5 * vec2f(abs(size), min(abs(thickness), abs(size)));
    let to_side = segment_distance(folded, corner.yy, corner);
    let to_end = segment_distance(folded, vec2f(corner.x, 0.0), corner);
    return mark_interior(negative_inside(min(to_side, to_end), all(folded < corner)), corner.y, 0.0);
}
