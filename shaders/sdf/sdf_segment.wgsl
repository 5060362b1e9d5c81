/// The distance to a straight line with round ends, negative inside.
///
/// - p = @centered: The position.
/// - start = [-0.4, -0.2] (-1 to 1): One end.
/// - end = [0.4, 0.2] (-1 to 1): The other.
/// - thickness = 0.05 (0 to 0.5): How wide it is.
///
/// Example: {"thickness": 0.15}
fn main(p: vec2f, start: vec2f, end: vec2f, thickness: f32) -> f32 {
    return segment_distance(p, start, end) - 0.5 * thickness;
}
