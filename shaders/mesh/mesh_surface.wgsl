struct Point {
    /// In the mesh's own space.
    position: vec3f,
    /// In the mesh's own space, one unit long.
    normal: vec3f,
    /// In the scene.
    world_position: vec3f,
    /// In the scene, one unit long.
    world_normal: vec3f,
}

/// The position and the normal of the mesh that is being drawn, before any offset.
///
/// Away from a mesh, the frame stands in as a unit plane.
fn main() -> Point {
    let here = mesh_surface();
    return Point(here.position, unit(here.normal), here.world_position, unit(here.world_normal));
}
