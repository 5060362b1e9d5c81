// Positions. Shapes and patterns live in centered space: the origin is the middle of the frame, which is one unit high.

fn aspect() -> f32 {
    return frame_size().x / frame_size().y;
}

fn to_centered(uv: vec2f) -> vec2f {
    return (uv - 0.5) * vec2f(aspect(), 1.0);
}

fn to_uv(centered: vec2f) -> vec2f {
    return centered * vec2f(1.0 / aspect(), 1.0) + 0.5;
}

fn current_pixel() -> vec2f {
    return current_uv() * frame_size();
}

// Counterclockwise about the origin, by an angle in degrees.
fn turned(p: vec2f, angle: f32) -> vec2f {
    let along = vec2f(cos(radians(angle)), sin(radians(angle)));
    return vec2f(p.x * along.x - p.y * along.y, p.x * along.y + p.y * along.x);
}
