/// The number of the frame, counted from 0.
fn main() -> f32 {
    return frame_index();
}
