/// The natural logarithm. Zero and negative numbers give 0.
///
/// - x = 1 (0 to 4): The value.
///
/// Example: {"x": "@scroll"}
fn main(x: Any) -> Any {
    return select(0.0, log(x), x > 0.0);
}
