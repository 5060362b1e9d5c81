/// Makes the bright parts of an image glow.
///
/// - input = #000000: The image.
/// - threshold = 0.8 (0 to 2): Only light above this glows.
/// - knee = 0.2 (0 to 1): How far below the threshold the glow starts to creep in.
/// - intensity = 2 (0 to 8): How bright the glow is.
/// - radius = 0.15 (0 to 0.5, per frame): About how far it reaches, in frame heights.
/// - wrap = clamp (clamp | repeat | mirror): What lies beyond the edges. Repeat keeps a tile seamless.
///
/// Example: {"input": "@stroke", "threshold": 0.4, "intensity": 4}
fn main(input: Color, threshold: f32, knee: f32, intensity: f32, radius: f32, wrap: i32) -> Color {
    let light = light_above(input, threshold, knee);
    let sigma = 0.5 * radius * frame_size().y;
    // One Gaussian looks like fog. Three give a bright core and a long tail.
    var glow = vec4f(0.0);
    for (var divisor = 1.0; divisor <= 9.0; divisor *= 3.0) {
        glow += blur_with_wrap(light, sigma / divisor, get_light_wrap(wrap));
    }
    return with_light_added(input, glow.rgb * (intensity / 3.0));
}
