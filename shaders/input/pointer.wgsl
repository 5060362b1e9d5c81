struct Pointer {
    /// Where it is, from (0, 0) at the bottom left to (1, 1).
    uv: vec2f,
    /// 1 while it is pressed, and else 0.
    pressed: f32,
}

/// The mouse or a finger. It rests in the middle of the frame until it is moved.
fn main() -> Pointer {
    return Pointer(pointer_state().xy, pointer_state().z);
}
