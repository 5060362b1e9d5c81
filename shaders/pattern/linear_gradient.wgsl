/// Rises from 0 at one point to 1 at another, and stays level beyond them.
///
/// - p = @centered: The position.
/// - start = [0, -0.5] (-1 to 1): Where it is 0.
/// - end = [0, 0.5] (-1 to 1): Where it is 1. If that is the start too, it is 0 everywhere.
///
/// Example: {"start": [-0.6, -0.3], "end": [0.6, 0.3]}
fn main(p: vec2f, start: vec2f, end: vec2f) -> f32 {
    return progress_along(p, start, end);
}
