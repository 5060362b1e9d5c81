/// The smaller of a and b.
///
/// - a = 0 (-2 to 2): One value.
/// - b = 1 (-2 to 2): The other.
///
/// Example: {"a": "@uv.x", "b": "@uv.y"}
fn main(a: Any, b: Any) -> Any {
    return min(a, b);
}
