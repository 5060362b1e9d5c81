// What the nodes that move an image have in common.

struct Moved {
    /// The input, moved.
    out: Vector,
    /// Where the input is read.
    uv: vec2f,
}

fn read_at(input: vec4f, uv: vec2f) -> Moved {
    return Moved(at(input, uv), uv);
}

// `position`, which jumps, with the gradients of `reference`. Every derivative upstream then ignores the jump.
fn copy_gradients(position: vec2f, reference: vec2f) -> vec2f {
    let of_x = get_pixel_gradient(reference.x);
    let of_y = get_pixel_gradient(reference.y);
    return sloped(position, vec2f(of_x.x, of_y.x), vec2f(of_x.y, of_y.y));
}

// How much of this pixel has its `uv` in the unit square.
fn square_coverage(uv: vec2f) -> f32 {
    let beyond = abs(uv - 0.5) - 0.5;
    return coverage(beyond.x, 0.0) * coverage(beyond.y, 0.0);
}

// A step in frame heights, as a step in uv.
fn uv_offset(offset: vec2f) -> vec2f {
    return offset * vec2f(1.0 / aspect(), 1.0);
}

// `uv` taken `by` frame heights further from a point, given the way `from_center` that leads to it from there.
fn pushed_out(uv: vec2f, from_center: vec2f, by: f32) -> vec2f {
    let offset = uv_offset(from_center * quotient(by, length(from_center)));
    return uv + vec2f(mark_continuous(offset.x, uv), mark_continuous(offset.y, uv));
}
