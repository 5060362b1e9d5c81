/// Reflects one side of a line onto the other.
///
/// - input = 0: What to reflect.
/// - angle = 0 (-180 to 180): Turns the line counterclockwise, in degrees. At 0 the left stays, and at 90 the bottom.
/// - center = [0, 0] (-1 to 1): A point on the line.
/// - uv = @uv: The position.
///
/// Example: {"input": "@image"}
fn main(input: Vector, angle: f32, center: vec2f, uv: vec2f) -> Moved {
    let across = turned(vec2f(1.0, 0.0), angle);
    let behind = dot(to_centered(uv) - center, across);
    return read_at(input, uv - uv_offset(across) * (behind + abs(behind)));
}
