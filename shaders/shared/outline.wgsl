// The pieces that the outlines of shapes are made of.

// Positive where `p` is to the left of the line from `a` to `b`.
fn side_of(p: vec2f, a: vec2f, b: vec2f) -> f32 {
    return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

fn negative_inside(distance: f32, is_inside: bool) -> f32 {
    return select(distance, -distance, is_inside);
}

// Marks the distance to a shape that fills most of a box, which reaches `half_size` each way from its center.
fn mark_box_interior(distance: f32, half_size: vec2f, disc_limit: f32) -> f32 {
    let depth = min(half_size.x, half_size.y);
    let is_compact = max(half_size.x, half_size.y) < 1.5 * depth;
    return mark_interior(distance, depth, select(0.0, disc_limit, is_compact));
}

// Where the point nearest to `p` is, from 0 at `a` to 1 at `b`.
fn progress_along(p: vec2f, a: vec2f, b: vec2f) -> f32 {
    return saturate(dot(p - a, b - a) * quotient(1.0, dot(b - a, b - a)));
}

fn segment_distance(p: vec2f, a: vec2f, b: vec2f) -> f32 {
    return measure_curve_distance(p - a - (b - a) * mark_stationary(progress_along(p, a, b)), b - a);
}

// Moving the nearest point along a curve does not change the distance to it, so `parameter` needs no gradient.
fn mark_stationary(parameter: f32) -> f32 {
    return mark_gradient(parameter, 0.0);
}

// The length of `offset`, which leads from the nearest point of a curve. On the curve, `tangent` gives its direction.
fn measure_curve_distance(offset: vec2f, tangent: vec2f) -> f32 {
    let distance = length(offset);
    // The bias gives a curve with no length a direction.
    let normal = vec2f(-tangent.y, tangent.x + 1e-12);
    let is_on_curve = distance < 1e-6;
    let direction = select(offset, normal, is_on_curve);
    let projection = mark_stationary(direction.x) * offset.x + mark_stationary(direction.y) * offset.y;
    let proxy = projection * mark_stationary(1.0 / select(distance, length(normal), is_on_curve));
    return mark_interior(mark_gradient(distance, proxy), 0.0, 0.0);
}

// To an arc about the origin that reaches `reach` degrees each way from the angle `middle`.
fn arc_distance(p: vec2f, radius: f32, middle: f32, reach: f32) -> f32 {
    let facing = turned(p, -middle);
    let nearest = mark_stationary(clamp(degrees(angle_of(facing)), -reach, reach));
    let outward = turned(vec2f(1.0, 0.0), nearest);
    return measure_curve_distance(facing - radius * outward, vec2f(-outward.y, outward.x));
}

// To a star with one tip straight up, negative inside. By symmetry, the nearest edge is the one in the same wedge.
fn star_distance(p: vec2f, tips: f32, outer: f32, inner: f32) -> f32 {
    let wedge = 180.0 / tips;
    let from_tip = abs(modulo(degrees(angle_of(p.yx)) + wedge, 2.0 * wedge) - wedge);
    let folded = turned(vec2f(length(p), 0.0), from_tip);
    let tip = vec2f(outer, 0.0);
    let notch = turned(vec2f(inner, 0.0), wedge);
    let distance = negative_inside(segment_distance(folded, tip, notch), side_of(folded, tip, notch) > 0.0);
    return mark_interior(distance, min(outer, inner), DISC_LIMIT_COMPACT);
}
