/// Strengthens fine detail with an unsharp mask. A color keeps its alpha and does not go below black.
///
/// - input = 0: The image.
/// - amount = 1 (0 to 5): At 1 the detail is doubled.
/// - sigma = 1 (0.3 to 16, per frame): How large the detail is, in pixels.
/// - wrap = clamp (clamp | repeat | mirror): What lies beyond the edges. Repeat keeps a tile seamless.
///
/// Example: {"input": "@image", "amount": 2.5}
fn main(input: Vector, amount: f32, sigma: f32, wrap: i32) -> Vector {
    let here = straight(interpolate_pixels(weighted(input), wrap));
    let sharp = here + (here - straight(blur_with_wrap(weighted(input), sigma, wrap))) * amount;
    return select(sharp, vec4f(max(sharp.rgb, vec3f(0.0)), here.a), is_color());
}
