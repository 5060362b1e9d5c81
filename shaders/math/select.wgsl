/// Chooses between two inputs at each position. Both are computed, so use `switch` for a choice that never changes.
///
/// - off = 0 (0 to 1): The result where the condition is below a half.
/// - on = 1 (0 to 1): The result everywhere else.
/// - condition = 0 (0 to 1): A mask, or the result of `compare`.
///
/// Example: {"off": "#172033", "on": "@image", "condition": "@fbm"}
fn main(off: Vector, on: Vector, condition: f32) -> Vector {
    return select(off, on, condition >= 0.5);
}
