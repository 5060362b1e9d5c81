/// A Gaussian blur, which costs about the same at any size.
///
/// - input = 0: The image.
/// - sigma = 4 (0 to 64, per frame): The standard deviation in pixels, up to 8192.
/// - wrap = clamp (clamp | repeat | mirror): What lies beyond the edges. Repeat keeps a tile seamless.
///
/// Example: {"input": "@image"}
fn main(input: Vector, sigma: f32, wrap: i32) -> Vector {
    return straight(blur_with_wrap(weighted(input), sigma, wrap));
}
