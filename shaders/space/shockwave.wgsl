/// Pushes an image outward in a single ring. Let the radius grow to send it on its way.
///
/// - input = 0: What the ring passes over.
/// - radius = 0.3 (0 to 1.5): How far it has come, in frame heights.
/// - width = 0.2 (0 to 0.6): From its inner edge to its outer one.
/// - amplitude = 0.03 (-0.1 to 0.1): How far it pushes.
/// - center = [0, 0] (-1 to 1): Where it starts.
/// - uv = @uv: The position.
///
/// Example: {"input": "@cells", "radius": 0.35, "amplitude": 0.06}
fn main(input: Vector, radius: f32, width: f32, amplitude: f32, center: vec2f, uv: vec2f) -> Moved {
    let p = to_centered(uv) - center;
    let push = amplitude * (1.0 - smooth_ramp(0.0, 0.5 * abs(width), abs(length(p) - radius)));
    // A young ring must not reach through the middle to the other side.
    return read_at(input, pushed_out(uv, p, -min(push, length(p))));
}
