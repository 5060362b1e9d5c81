// What a filter reads beyond the edges of an image. The first three modes are the choices of a `wrap` input.

const WRAP_CLAMP = 0;
const WRAP_REPEAT = 1;
const WRAP_MIRROR = 2;
// Clamping for light that spreads. Plain clamping would extend a light on the edge without limit, so that it flares.
const WRAP_CLAMP_LIGHT = 3;

fn get_light_wrap(wrap: i32) -> i32 {
    return select(wrap, WRAP_CLAMP_LIGHT, wrap == WRAP_CLAMP);
}

fn wrap_point(point: vec2f, size: vec2f, wrap: i32) -> vec2f {
    return vec2f(wrap_coordinate(point.x, size.x, wrap), wrap_coordinate(point.y, size.y, wrap));
}

// `texel` with a `wrap` mode.
fn texel_with_wrap(source: Picture, point: vec2f, wrap: i32) -> vec4f {
    return texel(source, wrap_point(point, picture_size(source), wrap));
}

// The current position in pixels, brought inside the frame.
fn get_pixel_in_frame(wrap: i32) -> vec2f {
    if wrap == WRAP_REPEAT || wrap == WRAP_MIRROR {
        return wrap_point(current_pixel(), frame_size(), wrap);
    }
    return clamp(current_pixel(), vec2f(0.5), frame_size() - 0.5);
}

// Where the frame lies along one axis of an image: from `start`, for `size` texels. If `is_fractional`, the size need
// not be an integer, and the image has a margin around the frame to interpolate in.
struct WrapRange { wrap: i32, start: f32, size: f32, is_fractional: bool }

// The texel whose center is `point`, wrapped along `axis` alone.
fn texel_in_range(source: Picture, point: vec2f, axis: vec2f, range: WrapRange) -> vec4f {
    if range.wrap == WRAP_CLAMP {
        return texel(source, point);
    }
    let inside = wrap_coordinate(dot(point, axis) - range.start, range.size, min(range.wrap, WRAP_MIRROR)) + range.start;
    let is_along = axis != vec2f(0.0);
    if !range.is_fractional {
        return texel(source, select(point, vec2f(inside), is_along));
    }
    let before = floor(inside - 0.5);
    let first = texel(source, select(point, vec2f(before), is_along));
    let second = texel(source, select(point, vec2f(before + 1.0), is_along));
    return mix(first, second, inside - 0.5 - before);
}

// The sum of the two texels that are `offset` from `center` along `axis`.
fn sum_texel_pair(source: Picture, center: vec2f, axis: vec2f, offset: f32, range: WrapRange) -> vec4f {
    let step = axis * offset;
    return texel_in_range(source, center - step, axis, range) + texel_in_range(source, center + step, axis, range);
}
