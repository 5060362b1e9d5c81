/// Rises from 0 on one circle to 1 on another, and stays level beyond them. Swap the radii to make it fall.
///
/// - p = @centered: The position.
/// - center = [0, 0] (-1 to 1): The middle of both circles.
/// - inner = 0 (0 to 1): The radius where it is 0.
/// - outer = 0.5 (0 to 1.5): The radius where it is 1.
///
/// Example: {"inner": 0.6, "outer": 0.05}
fn main(p: vec2f, center: vec2f, inner: f32, outer: f32) -> f32 {
    let rise = 1.0 - get_edge_coverage(distance(p, center) - 0.5 * (inner + outer), outer - inner);
    return select(rise, 1.0 - rise, outer < inner);
}
