/// The distance to a part of a ring with round ends, negative inside.
///
/// - p = @centered: The position.
/// - center = [0, 0] (-1 to 1): The middle of the ring.
/// - radius = 0.3 (0 to 1): From there to the middle of the line.
/// - start = 0 (-180 to 180): Where it begins, in degrees counterclockwise from the right.
/// - sweep = 270 (-360 to 360): How far it goes on, in degrees counterclockwise.
/// - thickness = 0.05 (0 to 0.5): How wide the line is.
///
/// Example: {"start": -45, "thickness": 0.12}
fn main(p: vec2f, center: vec2f, radius: f32, start: f32, sweep: f32, thickness: f32) -> f32 {
    return arc_distance(p - center, abs(radius), start + 0.5 * sweep, 0.5 * abs(sweep)) - 0.5 * thickness;
}
