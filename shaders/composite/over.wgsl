/// Lays one image over another.
///
/// - input = #808080: The image below.
/// - top = #00000000: The image on top.
/// - opacity = 1 (0 to 1): How much of the top one to use.
///
/// Example: {"input": "@image", "top": "@transform"}
fn main(input: Color, top: Color, opacity: f32) -> Color {
    return over(top, input, saturate(opacity));
}
