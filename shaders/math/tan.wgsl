/// The tangent.
///
/// - x = 0 (-2 to 2): An angle in radians.
///
/// Example: {"x": "@uv.x"}
fn main(x: Any) -> Any {
    // A GPU's cosine can be exactly 0 at a right angle.
    return quotient(sin(x), cos(x));
}
