// Whether a ray from `p` to the right crosses an edge. Counting these also works for a triangle with no area.
fn crosses(p: vec2f, a: vec2f, b: vec2f) -> bool {
    return (a.y > p.y) != (b.y > p.y) && (side_of(p, a, b) > 0.0) == (b.y > a.y);
}

/// The distance to a triangle, negative inside. Its corners may be in either order.
///
/// - p = @centered: The position.
/// - a = [-0.35, -0.25] (-1 to 1): One corner.
/// - b = [0.35, -0.25] (-1 to 1): The second.
/// - c = [0, 0.35] (-1 to 1): The third.
///
/// Example: {"a": [-0.5, -0.15], "b": [0.45, -0.3], "c": [0.15, 0.35]}
fn main(p: vec2f, a: vec2f, b: vec2f, c: vec2f) -> f32 {
    let nearest = min(min(segment_distance(p, a, b), segment_distance(p, b, c)), segment_distance(p, c, a));
    let is_inside = (crosses(p, a, b) != crosses(p, b, c)) != crosses(p, c, a);
    let inradius = quotient(abs(side_of(c, a, b)), distance(a, b) + distance(b, c) + distance(c, a));
    return mark_interior(negative_inside(nearest, is_inside), inradius, 0.0);
}
