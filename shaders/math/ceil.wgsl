/// The whole number at or above x.
///
/// - x = 0 (-2 to 2): The value.
///
/// Example: {"x": "@centered"}
fn main(x: Any) -> Any {
    return ceil(x);
}
