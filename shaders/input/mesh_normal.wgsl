struct Normal {
    /// In the mesh's own space.
    local: vec3f,
    /// In the scene.
    world: vec3f,
}

/// The way that the mesh being drawn faces, one unit long, before any offset.
///
/// Away from a mesh, the frame stands in as a unit plane.
fn main() -> Normal {
    return Normal(unit(mesh_surface().normal), unit(mesh_surface().world_normal));
}
