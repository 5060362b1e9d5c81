struct Stripe {
    /// 1 on the stripes and 0 between them.
    value: f32,
    /// From 0 to 1 across each stripe and its share of the gaps. The middle of the stripe is at a half.
    phase: f32,
    /// The stripe's number.
    index: f32,
}

/// Parallel stripes, one of which runs through the origin.
///
/// - p = @centered: The position.
/// - scale = 8 (1 to 60): Stripes in one unit of p.
/// - width = 0.5 (0 to 1): The fraction that they cover.
/// - angle = 0 (-180 to 180): How far they are turned from upright, in degrees counterclockwise.
/// - speed = 0 (-4 to 4): Stripes that pass a point in a second.
/// - time = @time: The clock, in seconds.
///
/// Example: {"angle": -30, "width": 0.35}
fn main(p: vec2f, scale: f32, width: f32, angle: f32, speed: f32, time: f32) -> Stripe {
    let across = turned(p, -angle) * scale;
    let x = across.x - fract(time * speed);
    let value = band_coverage(x, width, pixel_extent(across).x);
    return Stripe(value, fract(x + 0.5), floor(x + 0.5) - floor(time * speed));
}
