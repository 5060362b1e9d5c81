// The distance from the origin to the curve a + bt + ct^2, by Newton's method from both ends at once.
// The slope of the squared distance is a rising cubic, so each minimum is reached from one end without overshooting.
// Unlike the closed form, this keeps its precision as the curve straightens.
fn descend(a: vec2f, b: vec2f, c: vec2f) -> f32 {
    let cubic = vec4f(dot(a, b), dot(b, b) + 2.0 * dot(a, c), 3.0 * dot(b, c), 2.0 * dot(c, c));
    var t = vec2f(0.0, 1.0);
    for (var i = 0; i < 12; i++) {
        let slope = cubic.x + t * (cubic.y + t * (cubic.z + t * cubic.w));
        let rise = cubic.y + t * (2.0 * cubic.z + t * (3.0 * cubic.w));
        t = saturate(t - slope / max(rise, vec2f(1e-12)));
    }
    let first = mark_stationary(t.x);
    let second = mark_stationary(t.y);
    let to_first = measure_curve_distance(a + (b + c * first) * first, b + 2.0 * c * first);
    return min(to_first, measure_curve_distance(a + (b + c * second) * second, b + 2.0 * c * second));
}

/// The distance to a quadratic Bézier curve with round ends, negative inside.
///
/// - p = @centered: The position.
/// - start = [-0.5, -0.25] (-1 to 1): One end.
/// - control = [0, 0.75] (-1 to 1): The point that it bends toward.
/// - end = [0.5, -0.25] (-1 to 1): The other end.
/// - thickness = 0.05 (0 to 0.5): How wide it is.
///
/// Example: {"control": [-0.2, 0.8], "end": [0.5, -0.1], "thickness": 0.1}
fn main(p: vec2f, start: vec2f, control: vec2f, end: vec2f, thickness: f32) -> f32 {
    let pace = 2.0 * (control - start);
    let bend = start - 2.0 * control + end;
    return descend(start - p, pace, bend) - 0.5 * thickness;
}
