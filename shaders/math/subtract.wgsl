/// The difference, a - b.
///
/// - a = 0 (-2 to 2): What to take from.
/// - b = 0 (-2 to 2): What to take.
///
/// Example: {"a": "@uv.x", "b": "@uv.y"}
fn main(a: Any, b: Any) -> Any {
    return a - b;
}
