/// Hollows a shape out, and leaves a shell along its outline. Use it again for more layers.
///
/// - distance = @sdf_circle: The distance to the shape.
/// - thickness = 0.05 (0 to 0.3): How wide the shell is. Half of it lies on each side of the outline.
///
/// Example: {"distance": "@sdf_heart", "thickness": 0.08}
fn main(distance: f32, thickness: f32) -> f32 {
    return abs(distance) - 0.5 * thickness;
}
