/// Shows one image where a mask is black, and another where it is white.
///
/// - input = #000000: The image where the mask is 0.
/// - other = #ffffff: The image where it is 1.
/// - mask = 0.5 (0 to 1): How much of the other to show.
///
/// Example: {"input": "@image", "other": "#f43f5e", "mask": "@rings"}
fn main(input: Color, other: Color, mask: f32) -> Color {
    return mix_colors(input, other, saturate(mask));
}
