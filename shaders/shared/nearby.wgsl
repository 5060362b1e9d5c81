// `field` as it is `offset` away from here, in frame heights.
fn nearby(field: vec4f, offset: vec2f) -> vec4f {
    return at(field, to_uv(to_centered(current_uv()) + offset));
}
