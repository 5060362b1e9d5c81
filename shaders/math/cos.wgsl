/// The cosine.
///
/// - x = 0 (-2 to 2): An angle in radians.
///
/// Example: {"x": "@pixel.y"}
fn main(x: Any) -> Any {
    return cos(x);
}
