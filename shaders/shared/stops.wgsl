// Reading gradients and curves. Both hold their end values beyond their ends.

fn gradient_color(gradient: Gradient, x: f32) -> vec4f {
    var sum = premultiplied(gradient.stops[0].color);
    for (var i = 1; i < gradient.count; i++) {
        let before = gradient.stops[i - 1];
        let after = gradient.stops[i];
        sum += (premultiplied(after.color) - premultiplied(before.color)) * ramp(before.at, after.at, x);
    }
    return unpremultiplied(sum);
}

// `easing` counts through linear, smooth, ease_in, ease_out, ease_in_out and hold. The three eases are cubic.
fn eased(t: f32, easing: i32) -> f32 {
    let rest = 1.0 - t;
    switch easing {
        case 1 { return t * t * (3.0 - 2.0 * t); }
        case 2 { return t * t * t; }
        case 3 { return 1.0 - rest * rest * rest; }
        case 4 { return select(1.0 - 4.0 * rest * rest * rest, 4.0 * t * t * t, t < 0.5); }
        case 5 { return step(1.0, t); }
        default { return t; }
    }
}

fn curve_value(curve: Curve, x: f32) -> f32 {
    var sum = curve.points[0].y;
    for (var i = 1; i < curve.count; i++) {
        let before = curve.points[i - 1];
        let after = curve.points[i];
        sum += (after.y - before.y) * eased(ramp(before.x, after.x, x), i32(before.z));
    }
    return sum;
}
