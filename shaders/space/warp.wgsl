/// Evaluates all that is upstream at another position. Nothing is resampled or clipped.
///
/// - input = 0: What to move.
/// - uv = @uv: Where to look for each place.
///
/// Example: {"input": "@image", "uv": "@sine_displacement"}
fn main(input: Vector, uv: vec2f) -> Vector {
    return at(input, uv);
}
