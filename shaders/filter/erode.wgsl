/// Shrinks what is bright or opaque: each channel takes the smallest value nearby.
///
/// - input = 0: The image or mask.
/// - radius = 2 (0 to 32, per frame): How far, in pixels, up to 1024. It need not be whole.
/// - shape = square (square | octagon): What a hole grows into. An octagon is rounder, and takes two more passes.
/// - wrap = clamp (clamp | repeat | mirror): What lies beyond the edges. Repeat keeps a tile seamless.
///
/// Example: {"input": "@image", "radius": 4, "shape": "octagon"}
fn main(input: Vector, radius: f32, shape: i32, wrap: i32) -> Vector {
    return straight(-dilate_with_wrap(-weighted(input), radius, shape == 1, wrap));
}
