/// Scales an image, turns it and then moves it.
///
/// - input = 0: What to move.
/// - translate = [0, 0] (-1 to 1): How far it moves, in frame heights.
/// - rotate = 0 (-180 to 180): Counterclockwise, in degrees.
/// - scale = 1 (0 to 4): Its size along each axis. A negative one flips it.
/// - pivot = [0, 0] (-1 to 1): The point that it is scaled and turned about.
/// - clip = false (fixed): Clears all that was outside the frame.
/// - uv = @uv: The position.
///
/// Example: {"input": "@image", "rotate": 15, "scale": 0.6, "translate": [0.15, 0], "clip": true}
fn main(input: Vector, translate: vec2f, rotate: f32, scale: vec2f, pivot: vec2f, clip: bool, uv: vec2f) -> Moved {
    // With a quotient of zero, an image that shrinks away would fill the frame in the end.
    let shrink = 1.0 / select(scale, vec2f(1e-6), abs(scale) < vec2f(1e-6));
    let seen = read_at(input, to_uv(turned(to_centered(uv) - translate - pivot, -rotate) * shrink + pivot));
    let kept = select(1.0, square_coverage(seen.uv), clip);
    return Moved(seen.out * vec4f(vec3f(select(kept, 1.0, is_color())), kept), seen.uv);
}
