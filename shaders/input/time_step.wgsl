/// The seconds from the frame before to this one.
fn main() -> f32 {
    return frame_step();
}
