/// The sine.
///
/// - x = 0 (-2 to 2): An angle in radians.
///
/// Example: {"x": "@pixel.x"}
fn main(x: Any) -> Any {
    return sin(x);
}
