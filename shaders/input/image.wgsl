fn read_image(source: Image, uv: vec2f, level: f32, wrap: i32, is_nearest: bool) -> vec4f {
    if is_given(level) {
        return sample_level(source, uv, wrap, is_nearest, level);
    }
    return sample(source, uv, wrap, is_nearest);
}

/// An image or a video, stretched over the unit square and filtered trilinearly.
///
/// - source: The file, or an image parameter.
/// - uv = @uv: Where to read it.
/// - level (0 to 10, optional): The mip level, where each step halves the detail. Left out, it follows the pixels.
/// - wrap = clamp (clamp | repeat | mirror): What lies beyond its edges.
/// - sampling = smooth (smooth | nearest): Whether to interpolate between its pixels.
/// - color_space = auto (auto | data): Auto converts its colors for the graph. Data leaves all channels as stored.
///
/// Example: {"source": "shipped:/assets/lake.jpg"}
fn main(source: Image, uv: vec2f, level: f32, wrap: i32, sampling: i32, color_space: i32) -> Color {
    if color_space == 1 {
        return read_image(as_data(source), uv, level, wrap, sampling == 1);
    }
    return unpremultiplied(read_image(source, uv, level, wrap, sampling == 1));
}
