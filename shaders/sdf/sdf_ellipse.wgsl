/// The distance to an ellipse, negative inside.
///
/// - p = @centered: The position.
/// - center = [0, 0] (-1 to 1): Its middle.
/// - size = [0.9, 0.5] (0 to 2): Its width and height.
fn main(p: vec2f, center: vec2f, size: vec2f) -> f32 {
    let radii = 0.5 * abs(size);
    let folded = abs(p - center);
    // A search by halves around the quadrant. Unlike the closed form, it holds for circles and flat ellipses too.
    var along = vec2f(sqrt(0.5));
    var turn = 22.5;
    for (var i = 0; i < 16; i++) {
        let tangent = vec2f(-along.y, along.x);
        let way = select(-1.0, 1.0, dot(folded - radii * along, radii * tangent) > 0.0);
        along = along * cos(radians(turn)) + tangent * (way * sin(radians(turn)));
        turn *= 0.5;
    }
    let is_inside = length(folded * radii.yx) < radii.x * radii.y;
    let signed_distance = negative_inside(distance(folded, radii * along), is_inside);
    // Along the longer axis, the depth is that of the ellipse's cross section there.
    let nearest = radii * along;
    let is_compact = max(radii.x, radii.y) < 1.5 * min(radii.x, radii.y);
    let depth = select(select(nearest.x, nearest.y, radii.x > radii.y), min(radii.x, radii.y), is_compact);
    return mark_interior(signed_distance, depth, select(0.0, DISC_LIMIT_ROUND, is_compact));
}
