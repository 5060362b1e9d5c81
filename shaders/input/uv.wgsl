/// The position, from (0, 0) at the bottom left to (1, 1) at the top right. On a mesh it is the mesh's own.
fn main() -> vec2f {
    return current_uv();
}
