/// A wave that swings about a middle value as time goes by.
///
/// - frequency = 0.5 (0 to 10): Cycles a second.
/// - amplitude = 0.5 (0 to 2): How far it swings each way.
/// - middle = 0.5 (-1 to 1): What it swings about.
/// - phase = 0 (0 to 1): How far into its cycle it starts.
/// - shape = sine (sine | triangle | square | sawtooth): Its form. All start a cycle on the way up.
/// - time = @time: The clock, in seconds.
///
/// Example: {"time": "@uv.x", "frequency": 3}
fn main(frequency: f32, amplitude: Any, middle: Any, phase: f32, shape: i32, time: f32) -> Any {
    let cycle = fract(time * frequency + phase);
    let triangle = 1.0 - 4.0 * abs(fract(cycle + 0.25) - 0.5);
    let waves = array(sin(TAU * cycle), triangle, select(-1.0, 1.0, cycle < 0.5), 2.0 * fract(cycle + 0.5) - 1.0);
    return middle + amplitude * waves[shape];
}
