/// Fades by one frame's worth, alpha included. After `previous_frame`, it gives the same trails at any frame rate.
///
/// - input = 0 (0 to 1): What to fade.
/// - half_life = 0.25 (0 to 2): The seconds in which it falls to half. 0 leaves nothing.
///
/// Example: {"input": "@rings", "half_life": 0.02}
fn main(input: Vector, half_life: f32) -> Vector {
    return input * select(0.0, exp2(-frame_step() / half_life), half_life > 0.0);
}
