/// Repeats the whole frame in a grid.
///
/// - input = 0: What to repeat.
/// - count = 2 (1 to 16): Copies across and up.
/// - offset = [0, 0] (-1 to 1): How far the grid moves, in copies.
/// - stagger = 0 (0 to 1): How far every other row moves to the right, in copies.
/// - mirror = false (fixed): Flips every other copy, so that their edges meet.
/// - uv = @uv: The position.
///
/// Example: {"input": "@image", "count": 3, "mirror": true}
fn main(input: Vector, count: vec2f, offset: vec2f, stagger: f32, mirror: bool, uv: vec2f) -> Moved {
    let grid = uv * count - offset;
    let place = staggered(grid, floor(grid.y), stagger);
    let folded = vec2f(back_and_forth(place.x, 1.0), back_and_forth(place.y, 1.0));
    return read_at(input, copy_gradients(select(fract(place), folded, mirror), grid));
}
