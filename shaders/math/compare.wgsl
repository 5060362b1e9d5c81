/// 1 where a test of a against b holds, and 0 where it does not.
///
/// - a = 0 (-2 to 2): The value to test.
/// - b = 0 (-2 to 2): What to test it against.
/// - test = greater (greater | greater_or_equal | less | less_or_equal | equal | not_equal): What a must be.
/// - tolerance = 0.00001 (0 to 0.5): Values no further apart than this count as equal.
///
/// Example: {"a": "@fbm", "b": 0.5, "test": "equal", "tolerance": 0.03}
fn main(a: Any, b: Any, test: i32, tolerance: f32) -> Any {
    let above = a - b > abs(tolerance);
    let below = b - a > abs(tolerance);
    let results = array(above, !below, below, !above, !above && !below, above || below);
    return f32(results[test]);
}
