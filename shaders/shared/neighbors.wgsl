// Filters that look at the whole pixels around each one.

// A field that only has meaning at pixel centers, interpolated between them for when it is warped.
fn between_pixels(field: vec4f) -> vec4f {
    return interpolate_pixels(field, WRAP_CLAMP);
}

fn interpolate_pixels(field: vec4f, wrap: i32) -> vec4f {
    return tap_with_wrap(picture(field), current_pixel(), wrap);
}

fn get_central_difference(source: Picture, step: vec2f, wrap: i32) -> vec4f {
    return texel_with_wrap(source, current_pixel() + step, wrap) - texel_with_wrap(source, current_pixel() - step, wrap);
}

struct Sobel { across: vec4f, up: vec4f }

// The Sobel-Feldman operator over pixels that are `width` apart, scaled so that a step from 0 to 1 gives 1.
fn sobel(field: vec4f, width: f32) -> Sobel {
    return apply_sobel(field, width, WRAP_CLAMP);
}

fn apply_sobel(field: vec4f, width: f32, wrap: i32) -> Sobel {
    let source = picture(field);
    let apart = clamp(round(width), 1.0, 16384.0);
    let rising = get_central_difference(source, vec2f(apart), wrap);
    let falling = get_central_difference(source, vec2f(apart, -apart), wrap);
    let across = get_central_difference(source, vec2f(apart, 0.0), wrap);
    let up = get_central_difference(source, vec2f(0.0, apart), wrap);
    return Sobel(0.5 * across + 0.25 * (rising + falling), 0.5 * up + 0.25 * (rising - falling));
}

// The largest value within `radius` steps each way. A last part of a step counts in part.
fn largest_on_line(field: vec4f, axis: vec2f, radius: f32) -> vec4f {
    return dilate_on_line(field, axis, radius, WRAP_CLAMP);
}

fn dilate_on_line(field: vec4f, axis: vec2f, radius: f32, wrap: i32) -> vec4f {
    let source = picture(field);
    let here = current_pixel();
    var largest = texel(source, here);
    var offset = 1.0;
    loop {
        let step = axis * offset;
        let pair = max(texel_with_wrap(source, here - step, wrap), texel_with_wrap(source, here + step, wrap));
        largest = mix(largest, max(largest, pair), saturate(radius + 1.0 - offset));
        offset += 1.0;
        continuing { break if offset >= radius + 1.0; }
    }
    return largest;
}

// The largest value in a square, or in an octagon, which is a square swept along both diagonals.
fn largest_nearby(field: vec4f, radius: f32, is_octagon: bool) -> vec4f {
    return dilate_with_wrap(field, radius, is_octagon, WRAP_CLAMP);
}

fn dilate_with_wrap(field: vec4f, radius: f32, is_octagon: bool, wrap: i32) -> vec4f {
    let reach = min(select(0.0, radius, radius > 0.0), 1024.0);
    // Diagonal steps reach only every other pixel, so the square keeps a radius of at least 1 to fill the rest.
    let slant = select(0.0, round(reach * (1.0 - sqrt(0.5))), is_octagon && reach >= 3.0);
    let side = reach - 2.0 * slant;
    var largest = dilate_on_line(dilate_on_line(field, vec2f(1.0, 0.0), side, wrap), vec2f(0.0, 1.0), side, wrap);
    if is_octagon {
        largest = dilate_on_line(dilate_on_line(largest, vec2f(1.0, 1.0), slant, wrap), vec2f(1.0, -1.0), slant, wrap);
    }
    return interpolate_pixels(largest, wrap);
}
