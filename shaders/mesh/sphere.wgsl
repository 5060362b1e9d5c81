/// A ball. u runs around it, and v from the bottom to the top.
///
/// - surface = #c0c0c0: Its color at each point, where `uv` is the mesh's own.
/// - offset = [0, 0, 0] (-1 to 1): Moves each vertex, before the mesh is placed.
/// - radius = 0.8 (0 to 5, per frame): Its radius.
/// - segments = [64, 32] (3 to 256, fixed): Faces around it, and from pole to pole.
/// - position = [0, 0, 0] (-5 to 5, per frame): Where it is in the scene.
/// - rotation = [0, 0, 0] (-180 to 180, per frame): Degrees about x, then y, then z.
/// - scale = 1 (0 to 4, per frame): Enlarges it, offsets included. A negative scale mirrors it.
/// - two_sided = false (fixed): Whether its back is drawn too. If it blends, all back faces are drawn first.
/// - blend = true (fixed): Whether its alpha lets through what was drawn before it.
/// - depth_test = true (fixed): Whether nearer things hide it.
/// - depth_write = true (fixed): Whether it hides what is further away.
///
/// Example: {"surface": "@mesh_surface.normal"}
fn main(
    surface: Color, offset: vec3f, radius: f32, segments: vec2i, position: vec3f, rotation: vec3f, scale: vec3f,
    two_sided: bool, blend: bool, depth_test: bool, depth_write: bool,
) -> Mesh {
    let flags = vec4(two_sided, blend, depth_test, depth_write);
    let shape = vec4i(1, max(segments, vec2i(3, 2)), 0);
    return mesh(shape, vec3f(2.0 * radius), surface, offset, Placement(position, rotation, scale), flags);
}
