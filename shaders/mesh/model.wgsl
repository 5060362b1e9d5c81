/// The triangles of a glTF file's scene, with their normals and first uvs. Materials and animations are left out.
///
/// Skins and morph targets are in their default pose. Instances, quantization, texture transforms, and meshopt and Draco
/// compression are read.
///
/// - surface = #c0c0c0: Its color at each point, where `uv` is the mesh's own.
/// - offset = [0, 0, 0] (-1 to 1): Moves each vertex, before the mesh is placed.
/// - source: A .gltf or .glb file.
/// - position = [0, 0, 0] (-5 to 5, per frame): Where it is in the scene.
/// - rotation = [0, 0, 0] (-180 to 180, per frame): Degrees about x, then y, then z.
/// - scale = 1 (0 to 4, per frame): Enlarges it, offsets included. A negative scale mirrors it.
/// - two_sided = false (fixed): Whether its back is drawn too. If it blends, all back faces are drawn first.
/// - blend = true (fixed): Whether its alpha lets through what was drawn before it.
/// - depth_test = true (fixed): Whether nearer things hide it.
/// - depth_write = true (fixed): Whether it hides what is further away.
///
/// Example: {"source": "shipped:/assets/gem.gltf", "surface": "@mesh_surface.normal"}
fn main(
    surface: Color, offset: vec3f, source: Model, position: vec3f, rotation: vec3f, scale: vec3f,
    two_sided: bool, blend: bool, depth_test: bool, depth_write: bool,
) -> Mesh {
    let flags = vec4(two_sided, blend, depth_test, depth_write);
    return mesh(vec4i(3, 0, 0, source.id), vec3f(1.0), surface, offset, Placement(position, rotation, scale), flags);
}
