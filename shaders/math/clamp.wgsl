/// Keeps x between two limits, which may come in either order.
///
/// - x = 0 (-2 to 2): The value.
/// - low = 0 (-2 to 2): The least it may be.
/// - high = 1 (-2 to 2): The most it may be.
///
/// Example: {"x": "@uv.x", "low": 0.3, "high": 0.7}
fn main(x: Any, low: Any, high: Any) -> Any {
    return clamp(x, min(low, high), max(low, high));
}
