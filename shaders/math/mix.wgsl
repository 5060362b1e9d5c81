/// From a to b in a straight line. It goes on past both ends.
///
/// - a = 0 (0 to 1): The value where t is 0.
/// - b = 1 (0 to 1): The value where t is 1.
/// - t = 0.5 (0 to 1): How far along.
///
/// Example: {"a": "#1d4ed8", "b": "#fbbf24", "t": "@uv.x"}
fn main(a: Any, b: Any, t: Any) -> Any {
    return mix(a, b, t);
}
