// Colors on wires have straight alpha. Whatever averages them has to premultiply them first.

fn premultiplied(color: vec4f) -> vec4f {
    return vec4f(color.rgb * color.a, color.a);
}

fn unpremultiplied(color: vec4f) -> vec4f {
    return vec4f(color.rgb * quotient(1.0, color.a), color.a);
}

// For ports of any width, where only a color has an alpha.
fn weighted(value: vec4f) -> vec4f {
    return select(value, premultiplied(value), is_color());
}

fn straight(value: vec4f) -> vec4f {
    return select(value, unpremultiplied(value), is_color());
}

fn mix_colors(a: vec4f, b: vec4f, t: f32) -> vec4f {
    return unpremultiplied(mix(premultiplied(a), premultiplied(b), t));
}

// `top` laid over `bottom`, with its alpha scaled by `opacity`.
fn over(top: vec4f, bottom: vec4f, opacity: f32) -> vec4f {
    return mix_colors(bottom, vec4f(top.rgb, 1.0), top.a * opacity);
}

// With the weights of Rec. 709.
fn luminance(color: vec3f) -> f32 {
    return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}
