/// One shape with another cut out of it.
///
/// - a = 1 (-1 to 1): The distance to the shape.
/// - b = 1 (-1 to 1): The distance to what is cut out.
///
/// Example: {"a": "@sdf_circle", "b": "@sdf_box"}
fn main(a: f32, b: f32) -> f32 {
    return max(a, -b);
}
