/// Carries x from one range to another in a straight line. Either may run backwards, and an empty first range steps.
///
/// - x = 0.5 (-2 to 2): The value.
/// - from_low = 0 (-2 to 2): Where its range starts.
/// - from_high = 1 (-2 to 2): Where its range ends.
/// - to_low = 0 (-2 to 2): What the start becomes.
/// - to_high = 1 (-2 to 2): What the end becomes.
/// - clamp = false: Whether it stops at the ends.
///
/// Example: {"x": "@fbm", "from_low": 0.4, "from_high": 0.6, "to_low": "#1d4ed8", "to_high": "#fbbf24", "clamp": true}
fn main(x: Any, from_low: Any, from_high: Any, to_low: Any, to_high: Any, clamp: bool) -> Any {
    let is_held = clamp || from_low == from_high;
    return mix(to_low, to_high, select((x - from_low) / (from_high - from_low), ramp(from_low, from_high, x), is_held));
}
