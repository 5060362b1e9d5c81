/// A color, for several inputs to share.
///
/// - value = #ffffff: The color.
///
/// Example: {"value": "#f97316"}
fn main(value: Color) -> Color {
    return value;
}
