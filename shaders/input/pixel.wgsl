/// The position in pixels from the bottom left. Pixel centers lie at halves.
fn main() -> vec2f {
    return current_pixel();
}
