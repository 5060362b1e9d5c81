/// The distance to a heart, negative inside: a square on its corner, with half a disc on each upper side.
///
/// - p = @centered: The position.
/// - center = [0, 0] (-1 to 1): The middle of the box around it.
/// - size = 0.7 (0 to 2): Its width.
fn main(p: vec2f, center: vec2f, size: f32) -> f32 {
    let diagonal = abs(size) / (0.5 + sqrt(0.5));
    let lobe = diagonal * vec2f(0.25, 0.75);
    let radius = diagonal * sqrt(0.125);
    let from_tip = vec2f(abs(p.x - center.x), p.y - center.y + 0.5 * (lobe.y + radius));
    let to_side = segment_distance(from_tip, vec2f(0.0), vec2f(0.5 * diagonal));
    let to_lobe = arc_distance(from_tip - lobe, radius, 45.0, 90.0);
    let in_square = from_tip.y > from_tip.x && from_tip.x + from_tip.y < diagonal;
    let is_inside = in_square || distance(from_tip, lobe) < radius;
    // The radius of a disc with the heart's area.
    let depth = 0.533 * diagonal;
    return mark_interior(negative_inside(min(to_side, to_lobe), is_inside), depth, DISC_LIMIT_COMPACT);
}
