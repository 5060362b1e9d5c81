/// Keeps x between 0 and 1.
///
/// - x = 0 (-2 to 2): The value.
///
/// Example: {"x": "@scroll"}
fn main(x: Any) -> Any {
    return saturate(x);
}
