/// Smears an image along a straight line, as if it moved while the shutter was open.
///
/// - input = 0: The image.
/// - length = 16 (0 to 200, per frame): The whole streak, in pixels.
/// - angle = 0 (-180 to 180, per frame): Its direction, in degrees counterclockwise from the right.
/// - wrap = clamp (clamp | repeat | mirror): What lies beyond the edges. Repeat keeps a tile seamless.
///
/// Example: {"input": "@image", "length": 36, "angle": 25}
fn main(input: Vector, length: f32, angle: f32, wrap: i32) -> Vector {
    let sweep = Sweep(turned(vec2f(length, 0.0), angle), vec2f(0.0), 0.0, 0.0, 0.0, 0.5);
    return straight(sweep_with_wrap(weighted(input), sweep, frame_size(), 2, wrap));
}
