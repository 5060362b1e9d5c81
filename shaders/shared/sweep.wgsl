// The mean of an image as it slides, grows and turns.

// How far it goes in all: `slide` in pixels, `zoom` as the logarithm of a scale and `spin` in degrees, about the pixel
// `pivot`. `fade` is the logarithm of the last weight over the first, and `lead` is the fraction behind a pixel.
struct Sweep { slide: vec2f, pivot: vec2f, zoom: f32, spin: f32, fade: f32, lead: f32 }

// `count` taps that are each `stride` of the whole way apart.
fn sweep_taps(source: Picture, sweep: Sweep, stride: f32, count: f32) -> vec4f {
    return sum_sweep_taps(source, sweep, stride, count, WRAP_CLAMP);
}

fn sum_sweep_taps(source: Picture, sweep: Sweep, stride: f32, count: f32, wrap: i32) -> vec4f {
    let is_light = wrap == WRAP_CLAMP_LIGHT;
    let start = -sweep.lead * stride * (count - 1.0);
    let scale = picture_size(source) / frame_size();
    var arm = turned(current_pixel() - sweep.pivot, sweep.spin * start) * exp(sweep.zoom * start);
    var pivot = sweep.pivot + sweep.slide * start;
    var weight = 1.0;
    var total = 0.0;
    var sum = vec4f(0.0);
    var taken = 0.0;
    loop {
        let point = pivot + arm;
        let value = tap_with_wrap(source, point * scale, select(wrap, WRAP_CLAMP, is_light));
        let is_outside = is_light && any(abs(point - 0.5 * frame_size()) > 0.5 * frame_size());
        sum += value * select(weight, 0.0, is_outside);
        total += weight;
        arm = turned(arm, sweep.spin * stride) * exp(sweep.zoom * stride);
        pivot += sweep.slide * stride;
        weight *= exp(sweep.fade * stride);
        taken += 1.0;
        continuing { break if !(taken < count); }
    }
    return sum * (1.0 / total);
}

// Each pass strides over all that the one before covered, so three passes of 6 taps do the work of 216.
// The passes are images of `size`. The caller premultiplies colors.
fn swept(field: vec4f, sweep: Sweep, size: vec2f, passes: i32) -> vec4f {
    return sweep_with_wrap(field, sweep, size, passes, WRAP_CLAMP);
}

// The same with a `wrap` mode. With WRAP_CLAMP_LIGHT, every tap outside the frame is zero.
fn sweep_with_wrap(field: vec4f, sweep: Sweep, size: vec2f, passes: i32, wrap: i32) -> vec4f {
    let farthest = length(max(sweep.pivot, frame_size() - sweep.pivot));
    let travel = length(sweep.slide) + farthest * length(vec2f(sweep.zoom, radians(sweep.spin)));
    let count = clamp(ceil(pow(travel * size.y / frame_size().y, 1.0 / f32(passes)) - 1e-4), 1.0, 64.0);
    var source = picture(field);
    for (var left = passes; left > 0; left--) {
        source = store(sum_sweep_taps(source, sweep, pow(count, -f32(left)), count, wrap), size, AUTOMATIC, 0);
    }
    return tap_with_wrap(source, current_uv() * size, select(wrap, WRAP_CLAMP, wrap == WRAP_CLAMP_LIGHT));
}
