// Color correction. Tones are judged on sRGB numbers and light on linear ones, whatever the graph's color space.

fn to_tones(color: vec3f) -> vec3f {
    return select(color, linear_to_srgb(color), is_linear());
}

fn from_tones(tones: vec3f) -> vec3f {
    return select(tones, srgb_to_linear(tones), is_linear());
}

// The tones of a node's first input. A scalar, such as a mask or a height, is not light, so it is its own tone.
fn input_to_tones(color: vec3f) -> vec3f {
    return select(to_tones(color), color, is_scalar_input());
}

// The inverse, for a node whose result is an adjusted copy of that input.
fn input_from_tones(tones: vec3f) -> vec3f {
    return select(from_tones(tones), tones, is_scalar_input());
}

// Multiplies a color's light. Taking sRGB for a plain power of 2.2 keeps that to one product in a stored graph.
fn gained(color: vec4f, gain: vec3f) -> vec4f {
    return vec4f(color.rgb * select(pow(gain, vec3f(1.0 / 2.2)), gain, is_linear()), color.a);
}

// The limit keeps the gain, and its product with a color, finite.
fn gain_of_stops(stops: vec3f) -> vec3f {
    return exp2(clamp(stops, vec3f(-60.0), vec3f(60.0)));
}

fn channel_ramps(low: vec3f, high: vec3f, color: vec3f) -> vec3f {
    return vec3f(ramp(low.r, high.r, color.r), ramp(low.g, high.g, color.g), ramp(low.b, high.b, color.b));
}

fn darkest_channel(color: vec3f) -> f32 {
    return min(color.r, min(color.g, color.b));
}

fn chroma_of(color: vec3f) -> f32 {
    return brightest_channel(color) - darkest_channel(color);
}

// In turns from red, around Alvy Ray Smith's hexcone. Zero for a gray.
fn hue_of(color: vec3f) -> f32 {
    let top = brightest_channel(color);
    let sixths = (color.gbr - color.brg) * quotient(1.0, chroma_of(color)) + vec3f(0.0, 2.0, 4.0);
    return modulo(select(select(sixths.b, sixths.g, color.g == top), sixths.r, color.r == top) / 6.0, 1.0);
}

// The color of a hue whose greatest channel is `value`, and whose least is `chroma` below that.
fn color_of_hue(hue: f32, chroma: f32, value: f32) -> vec3f {
    let from_primary = abs(fract(hue + vec3f(3.0, 1.0, 5.0) / 6.0) - 0.5);
    return value - chroma * saturate(6.0 * from_primary - 1.0);
}
