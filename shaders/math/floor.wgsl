/// The whole number at or below x.
///
/// - x = 0 (-2 to 2): The value.
///
/// Example: {"x": "@scroll"}
fn main(x: Any) -> Any {
    return floor(x);
}
