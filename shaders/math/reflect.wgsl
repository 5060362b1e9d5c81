/// Where a direction points after it bounces off a mirror.
///
/// - x = 0 (-2 to 2): The direction, toward the mirror.
/// - normal = 0 (-1 to 1): The way the mirror faces, at any length. Zero leaves the direction as it is.
///
/// Example: {"x": [0, -1], "normal": "@centered"}
fn main(x: Vector, normal: Vector) -> Vector {
    return reflect(x, direction_of(normal));
}
