/// How far x is above the whole number at or below it.
///
/// - x = 0 (-2 to 2): The value.
///
/// Example: {"x": "@centered"}
fn main(x: Any) -> Any {
    return fract(x);
}
