// Changing from one image to another, pixel by pixel.

// Pixels change in their `order`, from 0 to 1. Whatever the softness, none has begun at 0 and all are done at 1.
fn transition(first: vec4f, second: vec4f, order: f32, progress: f32, softness: f32) -> vec4f {
    let front = progress * (1.0 + abs(softness));
    let waiting = ramp(front - abs(softness), front, saturate(order));
    return mix_colors(first, second, select(1.0 - waiting, 1.0, progress >= 1.0));
}
