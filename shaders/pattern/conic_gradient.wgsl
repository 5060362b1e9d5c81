struct Sweep {
    /// From 0 to 1, antialiased where it starts again.
    value: f32,
    /// The same with a hard seam, for looking up colors that end as they begin.
    phase: f32,
}

/// Rises from 0 to 1 counterclockwise around a point.
///
/// - p = @centered: The position.
/// - center = [0, 0] (-1 to 1): What it goes around.
/// - angle = 0 (-180 to 180): Where it starts, in degrees counterclockwise from the right.
/// - count = 1 (1 to 24): How often it rises in one turn.
///
/// Example: {"angle": 30}
fn main(p: vec2f, center: vec2f, angle: f32, count: i32) -> Sweep {
    let phase = fract(f32(count) * (angle_of(p - center) - radians(angle)) / TAU);
    let reach = 0.5 * clamp(abs(f32(count)) * turns_in_pixel(p - center), 1e-6, 1.0);
    return Sweep(phase + ramp(reach, -reach, phase) - ramp(-reach, reach, phase - 1.0), phase);
}
