struct Keyed {
    /// The image, clear where the screen was.
    out: Color,
    /// How much of each place is kept.
    matte: f32,
}

// Cb and Cr of Rec. 709.
fn color_difference(tones: vec3f) -> vec2f {
    return (tones.br - luminance(tones)) / vec2f(1.8556, 1.5748);
}

/// Clears a green or blue screen, and takes its glow off what stands in front.
///
/// - input = #808080: The image.
/// - key = #00b140: The color of the screen.
/// - tolerance = 0.12 (0 to 0.5): How far from it a color is still cleared. Gray is 0.6 from pure green.
/// - softness = 0.1 (0 to 0.5): How much further it is until all is kept.
/// - spill = 1 (0 to 1): How much of the screen's hue to take out of what is kept.
///
/// Example: {"input": "@from_hsv", "key": "#00ff00", "tolerance": 0.2, "softness": 0.2}
fn main(input: Color, key: Color, tolerance: f32, softness: f32, spill: f32) -> Keyed {
    let tones = to_tones(input.rgb);
    let key_tones = to_tones(key.rgb);
    let own = color_difference(tones);
    let screen = color_difference(key_tones);
    let apart = distance(own, screen);
    let matte = select(smooth_ramp(tolerance, tolerance + abs(softness), apart), 0.0, apart <= tolerance);

    // Only hues within 45 degrees of the screen's count as spill, which spares yellow and skin.
    let excess = max(dot(own, screen) - abs(own.x * screen.y - own.y * screen.x), 0.0);
    let glow = (key_tones - luminance(key_tones)) * (spill / max(dot(screen, screen), 1e-6));
    return Keyed(vec4f(from_tones(tones - glow * excess), input.a * matte), matte);
}
