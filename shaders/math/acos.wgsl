/// The angle that has this cosine, in radians from 0 to pi.
///
/// - x = 0 (-1 to 1): The cosine. It is kept between -1 and 1.
///
/// Example: {"x": "@uv.x"}
fn main(x: Any) -> Any {
    return acos(clamp(x, -1.0, 1.0));
}
