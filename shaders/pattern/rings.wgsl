/// Rings that spread from a point. Each rises from 0 to 1 at its outer edge.
///
/// - p = @centered: The position.
/// - center = [0, 0] (-1 to 1): Where they start.
/// - scale = 6 (1 to 30): Rings in one unit, along each axis.
/// - speed = 1 (-4 to 4): Rings that pass a point in a second.
/// - sharpness = 3 (0.2 to 10): Higher values make thin crests.
/// - time = @time: The clock, in seconds.
fn main(p: vec2f, center: vec2f, scale: vec2f, speed: f32, sharpness: f32, time: f32) -> f32 {
    return power(fract(length((p - center) * scale) - fract(time * speed)), sharpness);
}
