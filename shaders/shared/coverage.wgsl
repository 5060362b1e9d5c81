// Antialiasing: how much of a pixel lies inside a shape, from the shape's signed distance.

// Disc limits for `mark_interior`, in pixels. A larger disc needs no correction for its curvature.
const DISC_LIMIT_ROUND = 8.0;
// A shape with corners passes for a disc only while it is smaller than a pixel.
const DISC_LIMIT_COMPACT = 0.5;

// How much of this pixel is inside a shape, whose edge is spread over `feather` or over one pixel if that is more.
// A shape or a hole that is thinner than a pixel fades, and keeps its area.
fn coverage(distance: f32, feather: f32) -> f32 {
    let pixel = length(get_pixel_gradient(distance));
    let scale = get_edge_scale(pixel, feather);
    let shape_excess = get_excess_coverage(distance, get_interior(distance), pixel, scale);
    let hole_excess = get_excess_coverage(-distance, get_hole_interior(distance), pixel, scale);
    let sharpness = saturate(1.0 - abs(feather) * scale);
    return saturate(get_half_plane_coverage(distance, scale) + (hole_excess - shape_excess) * sharpness);
}

// How much of the pixel lies inside the nearest edge, but outside the shape. `interior` is from `get_interior`.
fn get_excess_coverage(distance: f32, interior: vec3f, pixel: f32, scale: f32) -> f32 {
    let near_edge = get_half_plane_coverage(distance, scale);
    let far_edge = get_half_plane_coverage(distance - 2.0 * interior.x, scale);
    let radius = -interior.x * scale;
    let roundness = select(0.0, saturate(4.0 * (interior.y - radius)), interior.y > 0.0);
    let excess = mix(min(far_edge, near_edge), near_edge - get_disc_coverage(distance * scale, radius), roundness);
    // The far edge is opposite the near one only as far as the minimum is constant.
    let tilt = get_pixel_gradient(interior.x);
    let opposition = saturate(1.0 - dot(tilt, tilt) / max(pixel * pixel, 1e-30));
    return select(0.0, excess * opposition, interior.z > 0.0);
}

// `coverage` of a single edge, which is cheaper.
fn get_edge_coverage(distance: f32, feather: f32) -> f32 {
    return get_half_plane_coverage(distance, get_edge_scale(length(get_pixel_gradient(distance)), feather));
}

// The reciprocal of an edge's width.
fn get_edge_scale(pixel: f32, feather: f32) -> f32 {
    return 1.0 / max(pixel, max(abs(feather), 1e-15));
}

// The bias makes a distance that is 0 all over count as outside.
fn get_half_plane_coverage(distance: f32, scale: f32) -> f32 {
    return saturate(0.5 - (distance + 1e-15) * scale);
}

// `distance` to the edge and `radius` are in pixels. A linear edge adds pi / 12 to the area, so the radius shrinks to
// make up for that. It stops at half a pixel, where some pixel center is still in reach, and the disc fades instead.
fn get_disc_coverage(distance: f32, radius: f32) -> f32 {
    let growth = max(-1.0 / (24.0 * max(radius, 0.5)), 0.5 - radius);
    let fade = saturate(sqrt(3.0) * radius);
    return saturate(0.5 + growth - distance) * (fade * fade);
}
