/// Reads an image a little way off, where a map says.
///
/// - input = 0: What to move.
/// - map = 0.5 (0 to 1): Higher values look further right and up. Of a color, wire `.xy`.
/// - amount = 0.05 (-0.3 to 0.3): How far one unit of the map reaches along each axis, in frame heights.
/// - middle = 0.5 (0 to 1): The value of the map that moves nothing.
/// - uv = @uv: The position.
///
/// Example: {"input": "@image", "map": "@value_noise", "amount": 0.12}
fn main(input: Vector, map: vec2f, amount: vec2f, middle: f32, uv: vec2f) -> Moved {
    return read_at(input, uv + (map - middle) * uv_offset(amount));
}
