/// Scales a position and slides it as time goes by.
///
/// - p = @uv: The position.
/// - tiling = 1 (0 to 8): What it is multiplied by first.
/// - velocity = [0, 0] (-2 to 2): What is added in each second.
/// - offset = [0, 0] (-1 to 1): What is added once.
/// - time = @time: The clock, in seconds.
///
/// Example: {"tiling": 1.6}
fn main(p: vec2f, tiling: vec2f, velocity: vec2f, offset: vec2f, time: f32) -> vec2f {
    return p * tiling + (offset + velocity * time);
}
