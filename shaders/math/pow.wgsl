/// The power, a to the b. A negative base gives 0 unless the exponent is whole.
///
/// - a = 0 (-2 to 2): The base.
/// - b = 2 (-2 to 2): The exponent.
///
/// Example: {"a": "@uv.x", "b": 3}
fn main(a: Any, b: Any) -> Any {
    return power(a, b);
}
