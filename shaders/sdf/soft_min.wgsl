/// The union of two shapes, melted together where they meet.
///
/// - a = 1 (-1 to 1): The distance to one shape.
/// - b = 1 (-1 to 1): The distance to the other.
/// - softness = 0.05 (0 to 0.3): How wide the blend is, in the units of the distances.
///
/// Example: {"a": "@sdf_circle", "b": "@sdf_box"}
fn main(a: f32, b: f32, softness: f32) -> f32 {
    return min(a, b) - soft_excess(a - b, softness);
}
