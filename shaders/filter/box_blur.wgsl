fn mean_on_line(field: vec4f, axis: vec2f, radius: f32, wrap: i32) -> vec4f {
    let source = picture(field);
    let reach = min(select(0.0, abs(radius), abs(radius) > 0.0), 1024.0);
    let here = current_pixel();
    let range = WrapRange(wrap, 0.0, dot(axis, frame_size()), false);
    var sum = texel(source, here);
    var offset = 1.0;
    loop {
        let pair = sum_texel_pair(source, here, axis, offset, range);
        sum += pair * saturate(reach + 1.0 - offset);
        offset += 1.0;
        continuing { break if offset >= reach + 1.0; }
    }
    return sum * (1.0 / (2.0 * reach + 1.0));
}

/// The mean of a rectangle of pixels. Its cost grows with the radius, so prefer `blur` for a wide one.
///
/// - input = 0: The image.
/// - radius = 4 (0 to 32, per frame): Pixels to each side, along each axis, up to 1024. It need not be whole.
/// - wrap = clamp (clamp | repeat | mirror): What lies beyond the edges. Repeat keeps a tile seamless.
///
/// Example: {"input": "@image", "radius": 6}
fn main(input: Vector, radius: vec2f, wrap: i32) -> Vector {
    let rows = mean_on_line(weighted(input), vec2f(1.0, 0.0), radius.x, wrap);
    return straight(interpolate_pixels(mean_on_line(rows, vec2f(0.0, 1.0), radius.y, wrap), wrap));
}
