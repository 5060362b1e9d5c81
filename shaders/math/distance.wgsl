/// How far apart two points are. A color's alpha is left out.
///
/// - a = 0 (-2 to 2): One point.
/// - b = 0 (-2 to 2): The other.
///
/// Example: {"a": "@centered", "b": [0.4, 0.2]}
fn main(a: Vector, b: Vector) -> f32 {
    return length(without_alpha(a - b));
}
