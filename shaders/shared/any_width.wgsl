// For the math nodes, which take any width.

// A color's alpha is no part of its direction or its length.
fn without_alpha(value: vec4f) -> vec4f {
    return vec4f(value.xyz, select(value.w, 0.0, is_color()));
}

fn with_alpha_of(value: vec4f, original: vec4f) -> vec4f {
    return vec4f(value.xyz, select(value.w, original.w, is_color()));
}

// One unit long, or zero.
fn direction_of(value: vec4f) -> vec4f {
    let v = without_alpha(value);
    return v * quotient(1.0, length(v));
}

// WGSL's `round` takes halves to the even side, which would pair up pixel centers.
fn nearest_whole(x: f32) -> f32 {
    return floor(x) + step(0.5, fract(x));
}

// Up from 0 to `span` and down again, over and over.
fn back_and_forth(x: f32, span: f32) -> f32 {
    return abs(span) - abs(modulo(x, 2.0 * abs(span)) - abs(span));
}
