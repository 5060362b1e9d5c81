/// The square root. A negative number gives 0.
///
/// - x = 0 (0 to 4): The value.
///
/// Example: {"x": "@uv.x"}
fn main(x: Any) -> Any {
    return sqrt(max(x, 0.0));
}
