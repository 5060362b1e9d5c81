/// How long a vector is. A color's alpha is left out.
///
/// - x = 0 (-2 to 2): The vector.
///
/// Example: {"x": "@centered"}
fn main(x: Vector) -> f32 {
    return length(without_alpha(x));
}
