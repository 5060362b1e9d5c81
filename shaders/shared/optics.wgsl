// What lenses, film and video do to light.

fn brightest_channel(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

// The light above `threshold`, multiplied by alpha. A parabola rounds the corner over `knee` each way.
fn light_above(color: vec4f, threshold: f32, knee: f32) -> vec4f {
    let light = max(color.rgb, vec3f(0.0));
    let peak = brightest_channel(light);
    let into_knee = clamp(peak - threshold + abs(knee), 0.0, 2.0 * abs(knee));
    let excess = max(peak - threshold, into_knee * into_knee * quotient(0.25, abs(knee)));
    return vec4f(light * (quotient(excess, peak) * color.a), 0.0);
}

// Where the image is clear, it becomes only as opaque as it must be to show the light.
fn with_light_added(color: vec4f, light: vec3f) -> vec4f {
    let alpha = mix(color.a, 1.0, saturate(brightest_channel(light)));
    return unpremultiplied(vec4f(premultiplied(color).rgb + light, alpha));
}

// One channel from each of three colors that are multiplied by alpha. The result has straight alpha: the mean of
// theirs, or more where a fringe needs it.
fn from_three_channels(red: vec4f, green: vec4f, blue: vec4f) -> vec4f {
    let light = vec3f(red.r, green.g, blue.b);
    let alphas = vec3f(red.a, green.a, blue.a);
    let needed = min(brightest_channel(light), brightest_channel(alphas));
    return unpremultiplied(vec4f(light, max((red.a + green.a + blue.a) / 3.0, needed)));
}

// A seed that changes `rate` times a second.
fn ticking_seed(seed: i32, time: f32, rate: f32) -> i32 {
    return seed + 7919 * i32(modulo(floor(time * rate + 1e-6), 65536.0));
}

// How much to show of a pattern that repeats in each unit of `phase`. It fades out before the pixels would alias it.
fn resolved_share(phase: f32) -> f32 {
    return smooth_ramp(0.5, 0.25, pixel_width(vec2f(phase)));
}
