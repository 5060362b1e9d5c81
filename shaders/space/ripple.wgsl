/// Bends an image with rings that spread from a point, as on a pond.
///
/// - input = 0: What lies under the rings.
/// - amplitude = 0.01 (0 to 0.1): How far it moves each way, in frame heights.
/// - wavelength = 0.1 (0.02 to 0.5): From one ring to the next, in frame heights.
/// - speed = 1 (-4 to 4): Rings that pass a point in a second.
/// - decay = 2 (0 to 10): How often the amplitude halves in one frame height.
/// - center = [0, 0] (-1 to 1): Where they start.
/// - time = @time: The clock, in seconds.
/// - uv = @uv: The position.
///
/// Example: {"input": "@image", "amplitude": 0.04, "wavelength": 0.14, "decay": 1}
fn main(
    input: Vector, amplitude: f32, wavelength: f32, speed: f32, decay: f32, center: vec2f, time: f32, uv: vec2f,
) -> Moved {
    let p = to_centered(uv) - center;
    let rings = length(p) * quotient(1.0, wavelength);
    let wave = sin(TAU * (rings - fract(time * speed)));
    // The middle is held still, or it would tear open.
    let height = amplitude * exp2(-max(decay, 0.0) * length(p)) * smooth_ramp(0.0, 0.5, abs(rings));
    return read_at(input, pushed_out(uv, p, height * wave));
}
