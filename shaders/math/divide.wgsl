/// The quotient, a / b. Dividing by 0 gives 0.
///
/// - a = 0 (-2 to 2): The dividend.
/// - b = 1 (-2 to 2): The divisor.
///
/// Example: {"a": "@uv.x", "b": "@uv.y"}
fn main(a: Any, b: Any) -> Any {
    return quotient(a, b);
}
