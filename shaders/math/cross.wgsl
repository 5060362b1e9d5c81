/// The cross product, which is at right angles to both vectors. x crossed with y is z.
///
/// - a = [1, 0, 0] (-2 to 2): The first vector.
/// - b = [0, 1, 0] (-2 to 2): The second vector.
///
/// Example: {"a": "@centered.xyy", "b": [1, -1, 1]}
fn main(a: vec3f, b: vec3f) -> vec3f {
    return cross(a, b);
}
