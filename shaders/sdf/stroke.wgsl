/// Paints the outline of a shape over a background.
///
/// - distance = @sdf_circle: The distance to the shape, negative inside.
/// - color = #ffffff: The paint.
/// - background = #00000000: What is behind it.
/// - thickness = 0.01 (0 to 0.2): How wide the line is, in the units of the distance.
/// - align = center (center | inside | outside): Which side of the outline it lies on.
/// - feather = 0 (0 to 0.3): How wide its edges are, in the units of the distance.
///
/// Example: {"distance": "@sdf_star", "color": "#f59e0b", "background": "#172033", "thickness": 0.025}
fn main(distance: f32, color: Color, background: Color, thickness: f32, align: i32, feather: f32) -> Color {
    let width = max(thickness, 0.0);
    let outer = distance - width * array(0.5, 0.0, 1.0)[align];
    // One shape less another, so that a line thinner than a pixel fades instead of breaking up.
    return over(color, background, saturate(coverage(outer, feather) - coverage(outer + width, feather)));
}
