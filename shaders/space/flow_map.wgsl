/// Carries an image along a current forever, without stretching it out.
///
/// Two copies drift half a cycle apart, and each jumps back while only the other shows. The output `uv` is that of
/// the first. The method is from "Water Flow in Portal 2" by Alex Vlachos.
///
/// - input = 0: What drifts.
/// - flow = [1, 0] (-1 to 1): The current's direction and strength.
/// - amount = 0.1 (0 to 0.5): How far a current of 1 carries it in a cycle, in frame heights.
/// - speed = 0.5 (0 to 2): Cycles in a second.
/// - phase = 0 (0 to 1): How far into its cycle it starts. Noise here hides the pulse.
/// - middle = 0 (0 to 1): The flow that stands still, which is 0.5 in a painted map.
/// - time = @time: The clock, in seconds.
/// - uv = @uv: The position.
///
/// Example: {"input": "@image", "flow": "@centered", "amount": 0.3, "phase": "@value_noise"}
fn main(input: Vector, flow: vec2f, amount: f32, speed: f32, phase: f32, middle: f32, time: f32, uv: vec2f) -> Moved {
    let stride = uv_offset((flow - middle) * amount);
    let drift = fract(fract(time * speed) + phase + vec2f(0.0, 0.5)) - 0.5;
    let first = read_at(input, uv - stride * drift.x);
    let second = read_at(input, uv - stride * drift.y);
    return Moved(straight(mix(weighted(first.out), weighted(second.out), 2.0 * abs(drift.x))), first.uv);
}
