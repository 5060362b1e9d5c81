/// Gathers meshes for a scene. They are drawn in order, so put see-through ones last.
///
/// - a: Drawn first.
/// - b: Drawn second.
/// - c: Drawn third.
/// - d: Drawn last.
///
/// Example: {"a": "@plane", "b": "@sphere"}
fn main(a: Mesh, b: Mesh, c: Mesh, d: Mesh) -> Mesh {
    return joined(joined(a, b), joined(c, d));
}
