/// Follows x from 0 up to a limit, then back down to 0, over and over.
///
/// - x = 0 (-4 to 4): The value.
/// - limit = 1 (0 to 2): Where it turns back. Its sign is ignored.
///
/// Example: {"x": "@scroll", "limit": 0.6}
fn main(x: Any, limit: Any) -> Any {
    return back_and_forth(x, limit);
}
