/// Rises from 0 to 1 along an S curve as x goes from low to high. Reversed edges descend, and equal ones step.
///
/// - x = 0.5 (0 to 1): The value to test.
/// - low = 0 (0 to 1): Where it is still 0.
/// - high = 1 (0 to 1): Where it reaches 1.
///
/// Example: {"x": "@uv.x", "low": 0.3, "high": 0.7}
fn main(x: Any, low: Any, high: Any) -> Any {
    return smooth_ramp(low, high, x);
}
