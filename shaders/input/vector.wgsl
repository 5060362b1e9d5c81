/// A vector, for several inputs to share. It is as wide as it is written.
///
/// - value = [0, 0] (-2 to 2): Up to four numbers.
///
/// Example: {"value": [0.1, 0.6, 0.9]}
fn main(value: Vector) -> Vector {
    return value;
}
