/// The whole number nearest to x. Halves go up.
///
/// - x = 0 (-2 to 2): The value.
///
/// Example: {"x": "@image"}
fn main(x: Any) -> Any {
    return nearest_whole(x);
}
