/// Stores its input as an image. The compiler does this itself where it is faster, so use it to lower the resolution.
///
/// - input = 0: Any four numbers, kept as they are. Colors are weighted by alpha where they are interpolated.
/// - scale = 1 (0.05 to 2, fixed): Its size, as a share of the frame's.
/// - depth = full (full | half | byte): 32, 16 or 8 bits for each number. A byte holds only 0 to 1.
/// - wrap = clamp (clamp | repeat | mirror): What lies beyond the edges. Repeat keeps a tile seamless.
///
/// Example: {"input": "@image", "scale": 0.1}
fn main(input: Vector, scale: f32, depth: i32, wrap: i32) -> Vector {
    let size = select(max(round(frame_size() * scale), vec2f(1.0)), frame_size(), scale == 1.0);
    let point = current_uv() * size;
    if scale == 1.0 {
        return tap_straight(store(input, size, depth + 1, 0), point, wrap);
    }
    // Every read is interpolated, so it is cheaper to multiply by alpha once.
    return straight(tap_with_wrap(store(weighted(input), size, depth + 1, 0), point, wrap));
}
