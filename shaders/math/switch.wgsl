/// Chooses between two inputs when compiling, so that the one not chosen costs nothing.
///
/// - off = 0 (0 to 1): The result while it is off.
/// - on = 1 (0 to 1): The result while it is on.
/// - enabled = false (fixed): Whether it is on.
///
/// Example: {"off": "@rings", "on": "@fbm", "enabled": true}
fn main(off: Vector, on: Vector, enabled: bool) -> Vector {
    return select(off, on, enabled);
}
