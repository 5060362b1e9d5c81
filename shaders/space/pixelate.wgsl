/// Breaks an image into blocks, each with the value at its middle, or at the edge of the frame if that is nearer.
///
/// - input = 0: What to break up.
/// - size = 16 (1 to 128): The width and height of a block, in pixels.
/// - uv = @uv: The position.
///
/// Example: {"input": "@image"}
fn main(input: Vector, size: vec2f, uv: vec2f) -> Moved {
    let blocks = frame_size() / max(abs(size), vec2f(1.0));
    let pixel = 1.0 / frame_size();
    let block = floor(uv * blocks);
    let middle = (block + 0.5) / blocks;
    // The middle of a partial block may lie outside the frame, where the input can be empty.
    let visible = select(middle, min(middle, 1.0 - 0.5 * pixel), block < blocks);
    // With constant gradients, antialiasing and mip levels upstream are the same all over a block.
    return read_at(input, sloped(visible, vec2f(pixel.x, 0.0), vec2f(0.0, pixel.y)));
}
