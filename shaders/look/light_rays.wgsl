/// Shafts of light that stream from the bright parts of an image, away from a point.
///
/// The method is Kenny Mitchell's, from GPU Gems 3.
///
/// - input = #000000: The image.
/// - center = [0, 0.25] (-1 to 1, per frame): Where the light is, in frame heights from the middle.
/// - threshold = 0.8 (0 to 2): Only light above this makes rays.
/// - intensity = 2 (0 to 8): How bright they are.
/// - length = 0.8 (0 to 0.98, per frame): How much of the way to the center each point gathers light from.
/// - color = #ffffff: Tints them.
/// - wrap = clamp (clamp | repeat | mirror): What lies beyond the edges. Repeat keeps a tile seamless.
///
/// Example: {"input": "@stroke", "center": [0.05, 0.08], "threshold": 0.4, "intensity": 6}
fn main(input: Color, center: vec2f, threshold: f32, intensity: f32, length: f32, color: Color, wrap: i32) -> Color {
    let zoom = log(1.0 - clamp(length, 0.0, 0.98));
    // The taps crowd toward the center, and fading them at the same rate makes every part of the way count alike.
    let sweep = Sweep(vec2f(0.0), to_uv(center) * frame_size(), zoom, 0.0, zoom, 0.0);
    let light = light_above(input, threshold, 0.0).rgb;
    // Its alpha is the fraction of the way that lies inside the frame.
    let inside = sweep_with_wrap(vec4f(light, 1.0), sweep, ceil(frame_size() * 0.5), 3, get_light_wrap(wrap));
    // Only light that fills the way from here is taken to go on outside, so that a light on the edge does not flare.
    let outside = min(light, unpremultiplied(inside).rgb) * (1.0 - inside.a);
    return with_light_added(input, (inside.rgb + outside) * premultiplied(color).rgb * intensity);
}
