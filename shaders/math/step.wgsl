/// 0 below an edge, and 1 from there on.
///
/// - x = 0 (0 to 1): The value to test.
/// - edge = 0.5 (0 to 1): Where it turns to 1.
///
/// Example: {"x": "@fbm"}
fn main(x: Any, edge: Any) -> Any {
    return step(edge, x);
}
