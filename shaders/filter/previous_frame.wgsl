/// What its input was one frame ago, and zeros in the first. Wires may loop only through this node.
///
/// - input = 0: Any four numbers, kept as they are. Colors are weighted by alpha where they are interpolated.
/// - wrap = clamp (clamp | repeat | mirror): What lies beyond the edges. Repeat keeps a tile seamless.
///
/// Example: {"input": "@rings"}
fn main(input: Vector, wrap: i32) -> Vector {
    return input;
}
