struct Arm {
    /// 1 on the arms and 0 between them.
    value: f32,
    /// From 0 to 1 outward across each arm and its share of the gaps. The middle of the arm is at a half.
    phase: f32,
}

/// Evenly spaced arms that wind out from a point.
///
/// - p = @centered: The position.
/// - center = [0, 0] (-1 to 1): Where they start.
/// - arms = 1 (-12 to 12): How many. They wind out counterclockwise, or clockwise if it is negative.
/// - scale = 8 (0 to 40): Arms crossed in one unit outward. At 0 they are straight rays.
/// - width = 0.5 (0 to 1): The fraction that they cover.
/// - speed = 0 (-4 to 4): Arms that pass a point in a second.
/// - time = @time: The clock, in seconds.
///
/// Example: {"arms": 3}
fn main(p: vec2f, center: vec2f, arms: i32, scale: f32, width: f32, speed: f32, time: f32) -> Arm {
    let away = p - center;
    let x = length(away) * scale - f32(arms) * angle_of(away) / TAU - fract(time * speed);
    let extent = length(vec2f(scale * pixel_width(away), f32(arms) * turns_in_pixel(away)));
    return Arm(band_coverage(x, width, extent), fract(x + 0.5));
}
