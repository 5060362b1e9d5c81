/// A number, for several inputs to share.
///
/// - value = 0 (-2 to 2): The number.
///
/// Example: {"value": 0.5}
fn main(value: f32) -> f32 {
    return value;
}
