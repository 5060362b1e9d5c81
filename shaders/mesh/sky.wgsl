/// A background for a scene that turns with its camera.
///
/// - zenith = #2f6fd0: Straight up.
/// - horizon = #cfe4f5: Straight ahead.
/// - ground = #3b3f46: Below.
/// - direction = @view_ray: Where the camera looks.
fn main(zenith: Color, horizon: Color, ground: Color, direction: vec3f) -> Color {
    let up = direction.y;
    return mix_colors(mix_colors(horizon, zenith, sqrt(saturate(up))), ground, smoothstep(0.0, -0.15, up));
}
