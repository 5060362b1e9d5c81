/// Changes the pace of a move from 0 to 1. It holds beyond both ends.
///
/// - x = 0.5 (0 to 1): How far along.
/// - easing = ease_in_out (linear | smooth | ease_in | ease_out | ease_in_out | hold): The pace. The eases are cubic.
///
/// Example: {"x": "@uv.x"}
fn main(x: Any, easing: i32) -> Any {
    return eased(saturate(x), easing);
}
