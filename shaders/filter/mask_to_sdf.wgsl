const NOWHERE = vec2f(-1e6);

// How far the mask comes back toward the threshold in one pixel, signed by the way along `axis` that does so most.
fn approach(mask: Picture, axis: vec2f, wrap: i32) -> f32 {
    let here = texel(mask, current_pixel()).x;
    let before = texel_with_wrap(mask, current_pixel() - axis, wrap).x;
    let sides = vec2f(before, texel_with_wrap(mask, current_pixel() + axis, wrap).x);
    let drops = max((here - sides) * select(-1.0, 1.0, here >= 0.0), vec2f(0.0));
    return select(-drops.x, drops.y, drops.y >= drops.x);
}

// The nearest point of the edge, if it passes between this pixel and one beside it.
fn edge_point(mask: Picture, wrap: i32) -> vec2f {
    let gap = abs(texel(mask, current_pixel()).x);
    let slope = vec2f(approach(mask, vec2f(1.0, 0.0), wrap), approach(mask, vec2f(0.0, 1.0), wrap));
    let steepest = max(abs(slope.x), abs(slope.y));
    let point = current_pixel() + slope * quotient(gap, dot(slope, slope));
    return select(NOWHERE, point, steepest > 0.0 && steepest >= gap);
}

// In a frame that repeats, the copy of `point` that is nearest to this pixel. A mirror image is never the nearest.
fn find_nearest_copy(point: vec2f, wrap: i32) -> vec2f {
    let copy = point - frame_size() * round((point - current_pixel()) / frame_size());
    return select(point, copy, wrap == WRAP_REPEAT && point.x != NOWHERE.x);
}

// The nearest of the points that are known here and `jump` pixels away.
fn flooded(points: vec2f, jump: f32, wrap: i32) -> vec2f {
    let known = store(vec4f(points, 0.0, 0.0), frame_size(), 1, 0);
    var nearest = NOWHERE;
    var least = 1e12;
    for (var index = 0; index < 9; index++) {
        let neighbor = current_pixel() + vec2f(vec2i(index % 3, index / 3) - 1) * jump;
        let point = find_nearest_copy(texel_with_wrap(known, neighbor, wrap).xy, wrap);
        let squared = dot(point - current_pixel(), point - current_pixel());
        nearest = select(nearest, point, squared < least);
        least = min(least, squared);
    }
    return nearest;
}

/// The distance to the edge of a mask in frame heights, negative inside, so that any image can be used as a shape.
///
/// The method is Rong and Tan's jump flooding. A soft edge is placed to a fraction of a pixel.
///
/// - input = 0: The mask, such as an image's alpha.
/// - threshold = 0.5 (0 to 1): From here up is inside.
/// - reach = 256 (2 to 2048, fixed): The distance stops growing at this many pixels. Each doubling costs a pass.
/// - wrap = clamp (clamp | repeat | mirror): What lies beyond the edges. Repeat keeps a tile seamless.
///
/// Example: {"input": "@stroke.r"}
fn main(input: f32, threshold: f32, reach: i32, wrap: i32) -> f32 {
    let limit = f32(clamp(reach, 1, 32768));
    let mask = store(vec4f(input - threshold), frame_size(), 1, 0);
    var nearest = edge_point(mask, wrap);
    for (var doublings = i32(ceil(log2(limit))) - 1; doublings >= 0; doublings--) {
        nearest = flooded(nearest, exp2(f32(doublings)), wrap);
    }
    let away = min(distance(nearest, current_pixel()), limit) / frame_size().y;
    return interpolate_pixels(vec4f(negative_inside(away, texel(mask, current_pixel()).x >= 0.0)), wrap).x;
}
