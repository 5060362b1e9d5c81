/// The complement, 1 - x. It turns a mask inside out.
///
/// - x = 0 (0 to 1): The value.
///
/// Example: {"x": "@image"}
fn main(x: Any) -> Any {
    return 1.0 - x;
}
