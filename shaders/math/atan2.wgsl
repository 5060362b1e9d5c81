/// The angle of the point (x, y), counterclockwise from +x, in radians from -pi to pi. The origin gives 0.
///
/// - y = 0 (-2 to 2): How far up it is.
/// - x = 1 (-2 to 2): How far right it is. Left at 1, the result is the arctangent of y.
///
/// Example: {"y": "@centered.y", "x": "@centered.x"}
fn main(y: Any, x: Any) -> Any {
    return angle_of(vec2f(x, y));
}
