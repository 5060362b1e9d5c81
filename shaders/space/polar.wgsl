/// Bends an image around a point, or unrolls what lies around a point.
///
/// When it is bent, its bottom edge shrinks to the point, and its sides meet below that.
///
/// - input = 0: What to bend.
/// - direction = bend (bend | unroll): Each undoes the other.
/// - radius = 0.5 (0.1 to 1.5): How far the top edge is from the point, in frame heights.
/// - angle = 0 (-180 to 180): Turns the disc counterclockwise, in degrees.
/// - center = [0, 0] (-1 to 1): The point.
/// - uv = @uv: The position.
///
/// Example: {"input": "@image", "radius": 0.7}
fn main(input: Vector, direction: i32, radius: f32, angle: f32, center: vec2f, uv: vec2f) -> Moved {
    let p = turned(to_centered(uv) - center, -angle);
    let bent = vec2f(0.5 + angle_of(p.yx) / TAU, length(p) * quotient(1.0, radius));
    let unrolled = to_uv(center + turned(vec2f(0.0, uv.y * radius), angle + (0.5 - uv.x) * 360.0));
    return read_at(input, select(copy_gradients(bent, bent), unrolled, direction == 1));
}
