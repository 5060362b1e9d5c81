// Bryce Bayer's thresholds, between 0 and 1, for a square with sides of 2 to the power `order`.
fn bayer(cell: vec2i, order: i32) -> f32 {
    var rank = 0;
    for (var bit = 0; bit < order; bit++) {
        let odd = (cell >> vec2u(u32(bit))) & vec2i(1);
        rank = 4 * rank + 2 * (odd.x ^ odd.y) + odd.y;
    }
    return (f32(rank) + 0.5) / exp2(f32(2 * order));
}

/// Keeps a few levels in each channel, and makes the tones between them from an ordered pattern of pixels.
///
/// - input = #808080: The image.
/// - levels = 2 (2 to 16): How many values each channel may have, from 0 to 1.
/// - pattern = fine (coarse | medium | fine): A square of 2, 4 or 8 cells each way. Larger ones make more tones.
/// - size = 1 (1 to 8): The side of a cell, in pixels.
///
/// Example: {"input": "@image", "levels": 3, "size": 2}
fn main(input: Color, levels: f32, pattern: i32, size: f32) -> Color {
    let steps = max(round(levels), 2.0) - 1.0;
    let threshold = bayer(vec2i(floor(current_pixel() / max(size, 1.0))), pattern + 1);
    return vec4f(floor(saturate(input.rgb) * steps + threshold) / steps, input.a);
}
