/// The position from the middle of the frame, which is one unit high. Circles stay round in it at any aspect ratio.
fn main() -> vec2f {
    return to_centered(current_uv());
}
