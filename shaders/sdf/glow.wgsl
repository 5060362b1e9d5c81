/// Paints a halo that fades with the distance from a shape, over a background.
///
/// - distance = @sdf_circle: The distance to the shape, negative inside.
/// - color = #ffffff: The light.
/// - background = #00000000: What is behind it.
/// - radius = 0.03 (0 to 0.3): The distance over which it fades by half.
/// - strength = 1 (0 to 4): Its opacity at the outline. Above 1, it stays solid further out.
/// - hollow = false: Fades inward too, like a neon tube.
///
/// Example: {"distance": "@sdf_heart", "color": "#ff5c9d", "background": "#172033", "hollow": true}
fn main(distance: f32, color: Color, background: Color, radius: f32, strength: f32, hollow: bool) -> Color {
    let away = select(max(distance, 0.0), abs(distance), hollow);
    return over(color, background, saturate(strength * exp2(-away / max(abs(radius), 1e-6))));
}
