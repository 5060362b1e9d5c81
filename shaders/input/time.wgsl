/// The time in seconds.
fn main() -> f32 {
    return current_time();
}
