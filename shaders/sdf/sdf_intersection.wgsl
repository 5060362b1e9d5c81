/// What two shapes have in common.
///
/// - a = 1 (-1 to 1): The distance to one shape.
/// - b = 1 (-1 to 1): The distance to the other.
///
/// Example: {"a": "@sdf_circle", "b": "@sdf_box"}
fn main(a: f32, b: f32) -> f32 {
    return max(a, b);
}
