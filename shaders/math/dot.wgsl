/// The dot product: the components of a times those of b, added up. A color's alpha is left out.
///
/// - a = 0 (-2 to 2): One vector.
/// - b = 1 (-2 to 2): The other.
///
/// Example: {"a": "@uv", "b": [0.7, 0.3]}
fn main(a: Vector, b: Vector) -> f32 {
    return dot(without_alpha(a), b);
}
