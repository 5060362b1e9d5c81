/// Turns one shape into another. It works best if they overlap, and the distances on the way may be too short.
///
/// - a = @sdf_circle: The distance to the shape where t is 0.
/// - b = @sdf_box: The distance to the shape where t is 1.
/// - t = 0.5 (0 to 1): How far along. It stops at both ends.
///
/// Example: {"a": "@sdf_heart", "b": "@sdf_star"}
fn main(a: f32, b: f32, t: f32) -> f32 {
    return mix(a, b, saturate(t));
}
