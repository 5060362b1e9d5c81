struct Size {
    /// Its width and height in pixels.
    size: vec2f,
    /// Its width divided by its height.
    aspect: f32,
}

/// How large an image or a video is.
///
/// - source: The file, or an image parameter.
///
/// Example: {"source": "shipped:/assets/lake.jpg"}
fn main(source: Image) -> Size {
    let size = image_size(source);
    return Size(size, quotient(size.x, size.y));
}
