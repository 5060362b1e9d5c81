struct Fitted {
    /// The image, in its own shape.
    out: Color,
    /// Where the image is read.
    uv: vec2f,
}

/// Shows an image in its own shape, whatever the shape of the frame.
///
/// - source: The file, or an image parameter.
/// - mode = contain (contain | cover): Contain shows all of it and leaves the rest clear. Cover fills the frame.
/// - align = [0.5, 0.5] (0 to 1): Where it sits, from the bottom left to the top right.
/// - uv = @uv: The position.
/// - color_space = auto (auto | data): Auto converts its colors for the graph. Data leaves all channels as stored.
///
/// Example: {"source": "shipped:/assets/river.jpg"}
fn main(source: Image, mode: i32, align: vec2f, uv: vec2f, color_space: i32) -> Fitted {
    let stretch = frame_size() / image_size(source);
    let zoom = select(min(stretch.x, stretch.y), max(stretch.x, stretch.y), mode == 1);
    let place = (uv - align) * (stretch / zoom) + align;
    var color: vec4f;
    if color_space == 1 {
        color = sample(as_data(source), place, 0, false);
    } else {
        color = unpremultiplied(sample(source, place, 0, false));
    }
    return Fitted(vec4f(color.rgb, color.a * select(square_coverage(place), 1.0, mode == 1)), place);
}
