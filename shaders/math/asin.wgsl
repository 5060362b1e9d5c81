/// The angle that has this sine, in radians from -pi/2 to pi/2.
///
/// - x = 0 (-1 to 1): The sine. It is kept between -1 and 1.
///
/// Example: {"x": "@uv.x"}
fn main(x: Any) -> Any {
    return asin(clamp(x, -1.0, 1.0));
}
