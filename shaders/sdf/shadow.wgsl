/// Paints the shadow of a shape over a background. Use it as the background of a `fill` to put the shape on top.
///
/// - distance = @sdf_circle: The distance to the shape, negative inside.
/// - color = #00000080: The shade.
/// - background = #00000000: What it falls on.
/// - offset = [0.02, -0.03] (-0.3 to 0.3): How far it is moved, in frame heights.
/// - feather = 0.06 (0 to 0.3): How wide its edge is, in the units of the distance.
/// - spread = 0 (-0.1 to 0.1): How far it reaches beyond the shape on all sides.
///
/// Example: {"distance": "@sdf_star", "background": "#e8dfcf"}
fn main(distance: f32, color: Color, background: Color, offset: vec2f, feather: f32, spread: f32) -> Color {
    let shade = get_edge_coverage(nearby(vec4f(distance), -offset).x - spread, feather);
    return over(color, background, smooth_ramp(0.0, 1.0, shade));
}
