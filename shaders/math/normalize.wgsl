/// The same direction, one unit long. Zero stays zero, and a color keeps its alpha.
///
/// - x = 0 (-2 to 2): The vector.
///
/// Example: {"x": "@centered"}
fn main(x: Vector) -> Vector {
    return with_alpha_of(direction_of(x), x);
}
