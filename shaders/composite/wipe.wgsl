/// Changes from one image to another behind an edge that crosses the frame.
///
/// - input = #000000: The image at the start.
/// - other = #ffffff: The image at the end.
/// - progress = 0.5 (0 to 1): How far the change has come.
/// - angle = 0 (-180 to 180): Which way the edge travels, in degrees counterclockwise from the right.
/// - softness = 0 (0 to 1): How wide the edge is, in frame heights. It is at least one pixel.
/// - uv = @uv: The position.
///
/// Example: {"input": "@image", "other": "@sepia", "angle": -20, "softness": 0.02}
fn main(input: Color, other: Color, progress: f32, angle: f32, softness: f32, uv: vec2f) -> Color {
    let heading = turned(vec2f(1.0, 0.0), angle);
    let journey = dot(abs(heading), vec2f(aspect(), 1.0));
    let edge = max(abs(softness), 1.0 / frame_size().y);
    return transition(input, other, dot(to_centered(uv), heading / journey) + 0.5, progress, edge / journey);
}
