/// 1 above zero, -1 below it, and 0 at zero itself.
///
/// - x = 0 (-2 to 2): The value.
///
/// Example: {"x": "@centered"}
fn main(x: Any) -> Any {
    return sign(x);
}
