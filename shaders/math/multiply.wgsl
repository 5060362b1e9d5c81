/// The product, a times b.
///
/// - a = 0 (-2 to 2): The first factor.
/// - b = 1 (-2 to 2): The second factor.
///
/// Example: {"a": "@uv.x", "b": "@uv.y"}
fn main(a: Any, b: Any) -> Any {
    return a * b;
}
