fn screen(bottom: vec3f, top: vec3f) -> vec3f {
    return bottom + top - bottom * top;
}

fn hard_light(bottom: vec3f, top: vec3f) -> vec3f {
    return select(screen(bottom, 2.0 * top - 1.0), 2.0 * bottom * top, top <= vec3f(0.5));
}

fn soft_light(bottom: vec3f, top: vec3f) -> vec3f {
    let lifted = select(sqrt(bottom), ((16.0 * bottom - 12.0) * bottom + 4.0) * bottom, bottom <= vec3f(0.25));
    return bottom + (2.0 * top - 1.0) * select(lifted - bottom, bottom * (1.0 - bottom), top <= vec3f(0.5));
}

// Black stays black even under white, where all else goes white.
fn dodge(bottom: vec3f, top: vec3f) -> vec3f {
    return min(bottom / max(1.0 - top, vec3f(1e-20)), vec3f(1.0));
}

// The specification has weights of its own.
fn luminosity(color: vec3f) -> f32 {
    return dot(color, vec3f(0.3, 0.59, 0.11));
}

// A color that then no longer fits between black and white is drawn toward its gray.
fn with_luminosity(color: vec3f, of_color: vec3f) -> vec3f {
    let gray = luminosity(of_color);
    let tinge = color - luminosity(color);
    let headroom = vec2f(gray, 1.0 - gray);
    let need = vec2f(-darkest_channel(tinge), brightest_channel(tinge));
    let fits = min(headroom / max(need, vec2f(1e-6)), vec2f(1.0));
    return gray + tinge * min(fits.x, fits.y);
}

fn with_saturation(color: vec3f, of_color: vec3f) -> vec3f {
    return (color - darkest_channel(color)) * quotient(chroma_of(of_color), chroma_of(color));
}

fn blended(backdrop: vec3f, source: vec3f, mode: i32) -> vec3f {
    let bottom = saturate(backdrop);
    let top = saturate(source);
    switch mode {
        case 1 { return backdrop * source; }
        case 2 { return screen(bottom, top); }
        case 3 { return hard_light(top, bottom); }
        case 4 { return min(backdrop, source); }
        case 5 { return max(backdrop, source); }
        case 6 { return dodge(bottom, top); }
        case 7 { return 1.0 - dodge(1.0 - bottom, 1.0 - top); }
        case 8 { return hard_light(bottom, top); }
        case 9 { return soft_light(bottom, top); }
        case 10 { return abs(backdrop - source); }
        case 11 { return bottom + top - 2.0 * bottom * top; }
        case 12 { return with_luminosity(with_saturation(top, bottom), bottom); }
        case 13 { return with_luminosity(with_saturation(bottom, top), bottom); }
        case 14 { return with_luminosity(top, bottom); }
        case 15 { return with_luminosity(bottom, top); }
        default { return source; }
    }
}

/// Lays one image on another in a blend mode.
///
/// The modes are those of the W3C's Compositing and Blending, on the graph's own numbers. Normal, multiply, darken,
/// lighten and difference take colors beyond black and white, and the others clip them first.
///
/// - input = #808080: The image below.
/// - top = #00000000: The image on top.
/// - mode = normal (normal | multiply | screen | overlay | darken | lighten | color_dodge | color_burn | hard_light | soft_light | difference | exclusion | hue | saturation | color | luminosity): How their colors combine.
/// - opacity = 1 (0 to 1): How much of the top one to use.
///
/// Example: {"input": "@image", "top": "@from_hsv", "mode": "overlay"}
fn main(input: Color, top: Color, mode: i32, opacity: f32) -> Color {
    let color = mix(top.rgb, blended(input.rgb, top.rgb, mode), input.a);
    return over(vec4f(color, top.a), input, saturate(opacity));
}
