/// The frame's width divided by its height.
fn main() -> f32 {
    return aspect();
}
