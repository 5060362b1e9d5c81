/// The exponential, e to the x. It stops growing at x = 88, near the largest number that a GPU holds.
///
/// - x = 0 (-4 to 4): The exponent.
///
/// Example: {"x": "@centered.x"}
fn main(x: Any) -> Any {
    return exp(min(x, 88.0));
}
