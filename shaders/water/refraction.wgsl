struct Refracted {
    /// The input, seen through the layer.
    out: Vector,
    /// Where the view ends up, for an image that also takes a mip level.
    uv: vec2f,
}

/// Looks through an uneven layer of water or glass, which bends the view along its slope.
///
/// - input = 0: What lies behind.
/// - slope = [0, 0]: The layer's slope, from `finite_difference_normal`.
/// - depth = 0.01 (0 to 0.1): How far the view moves for a slope of 1.
/// - uv = @uv: Where it would look without the layer.
///
/// Example: {"input": "@image", "slope": "@finite_difference_normal", "depth": 0.003}
fn main(input: Vector, slope: vec2f, depth: f32, uv: vec2f) -> Refracted {
    let bent = uv + slope * depth;
    return Refracted(at(input, bent), bent);
}
