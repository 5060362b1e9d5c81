/// Smears an image away from a point or around it, as if the camera zoomed or rolled. Both together make a spiral.
///
/// - input = 0: The image.
/// - zoom = 0.15 (-1 to 1, per frame): How long a streak is, as a share of its distance from the center.
/// - spin = 0 (-90 to 90, per frame): How far it turns, in degrees.
/// - center = [0, 0] (-1 to 1, per frame): The point that stays sharp, in frame heights from the middle.
/// - wrap = clamp (clamp | repeat | mirror): What lies beyond the edges. Repeat keeps a tile seamless.
///
/// Example: {"input": "@image", "zoom": 0.25}
fn main(input: Vector, zoom: f32, spin: f32, center: vec2f, wrap: i32) -> Vector {
    let sweep = Sweep(vec2f(0.0), to_uv(center) * frame_size(), clamp(zoom, -16.0, 16.0), spin, 0.0, 0.5);
    return straight(sweep_with_wrap(weighted(input), sweep, frame_size(), 3, wrap));
}
