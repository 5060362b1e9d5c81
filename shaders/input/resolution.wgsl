/// The frame's width and height in pixels.
fn main() -> vec2f {
    return frame_size();
}
