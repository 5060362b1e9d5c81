/// Paints a shape over a background.
///
/// - distance = @sdf_circle: The distance to the shape, negative inside.
/// - color = #ffffff: The paint.
/// - background = #00000000: What is behind it.
/// - feather = 0 (0 to 0.3): How wide its edge is, in the units of the distance.
/// - antialias = true (fixed): Keeps the edge at least one pixel wide.
///
/// Example: {"distance": "@soft_min", "color": "#f59e0b", "background": "#172033"}
fn main(distance: f32, color: Color, background: Color, feather: f32, antialias: bool) -> Color {
    let plain = 1.0 - ramp(-0.5 * abs(feather), 0.5 * abs(feather), distance);
    return over(color, background, select(plain, coverage(distance, feather), antialias));
}
