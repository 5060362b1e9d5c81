/// Grows a shape on all sides, which rounds its outer corners.
///
/// - distance = @sdf_box: The distance to the shape.
/// - radius = 0.05 (-0.3 to 0.3): How far it grows. Negative values shrink it.
///
/// Example: {"distance": "@sdf_star"}
fn main(distance: f32, radius: f32) -> f32 {
    return distance - radius;
}
