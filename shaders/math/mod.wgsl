/// What is left of a after taking out whole multiples of b. It has the sign of b, and is 0 where b is.
///
/// - a = 0 (-2 to 2): The dividend.
/// - b = 1 (-2 to 2): The divisor.
///
/// Example: {"a": "@uv", "b": 0.4}
fn main(a: Any, b: Any) -> Any {
    return modulo(a, b);
}
