/// The sum, a + b.
///
/// - a = 0 (-2 to 2): The first term.
/// - b = 0 (-2 to 2): The second term.
///
/// Example: {"a": "@uv.x", "b": "@uv.y"}
fn main(a: Any, b: Any) -> Any {
    return a + b;
}
