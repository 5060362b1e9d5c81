/// Moves x to a whole multiple of a spacing, so that it changes in steps.
///
/// - x = 0 (-2 to 2): The value.
/// - spacing = 0.25 (0 to 1): The size of a step. 0 leaves x as it is.
/// - rounding = nearest (nearest | down | up): Which multiple it takes.
///
/// Example: {"x": "@uv", "spacing": 0.2}
fn main(x: Any, spacing: Any, rounding: i32) -> Any {
    let steps = x / abs(spacing);
    // 0.3 / 0.1 comes out just below 3, and a multiple must stay where it is.
    let slack = 1e-5;
    let whole = array(nearest_whole(steps), floor(steps + slack), ceil(steps - slack));
    return select(whole[rounding] * abs(spacing), x, spacing == 0.0);
}
