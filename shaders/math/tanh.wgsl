/// The hyperbolic tangent, which squeezes any value smoothly between -1 and 1.
///
/// - x = 0 (-4 to 4): The value.
///
/// Example: {"x": "@scroll"}
fn main(x: Any) -> Any {
    // Some GPUs overflow on the way and give NaN.
    return tanh(clamp(x, -20.0, 20.0));
}
