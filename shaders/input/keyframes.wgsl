/// A value that moves from key to key as time goes by.
///
/// - keys = [[0, 0, "smooth"], [1, 1]]: Each is a time, a value and the easing that leads on from it.
/// - repeat = once (once | loop | ping_pong): Beyond the first and last keys it holds, starts again or turns back.
/// - time = @time: The clock, in seconds.
///
/// Example: {"keys": [[0, 0, "ease_in"], [0.2, 1, "hold"], [0.3, 0.5], [0.5, 0]], "repeat": "loop", "time": "@uv.x"}
fn main(keys: Curve, repeat: i32, time: f32) -> f32 {
    let start = keys.points[0].x;
    let span = keys.points[keys.count - 1].x - start;
    let clocks = array(time, start + modulo(time - start, span), start + back_and_forth(time - start, span));
    return curve_value(keys, clocks[repeat]);
}
