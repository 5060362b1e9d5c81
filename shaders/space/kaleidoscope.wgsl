/// Reflects one wedge of an image all around a point.
///
/// - input = 0: What to reflect.
/// - segments = 6 (1 to 24): How often the wedge and its reflection go around.
/// - angle = 0 (-180 to 180): Where the wedge starts, in degrees counterclockwise from the right.
/// - center = [0, 0] (-1 to 1): The tip of the wedge.
/// - uv = @uv: The position.
///
/// Example: {"input": "@image", "angle": -15}
fn main(input: Vector, segments: i32, angle: f32, center: vec2f, uv: vec2f) -> Moved {
    let p = to_centered(uv) - center;
    let segment = 360.0 / f32(max(segments, 1));
    let folded = abs(fract((degrees(angle_of(p)) - angle) / segment + 0.5) - 0.5) * segment;
    return read_at(input, to_uv(center + turned(vec2f(length(p), 0.0), angle + folded)));
}
