struct Components {
    /// The first, or red.
    x: f32,
    /// The second, or green.
    y: f32,
    /// The third, or blue.
    z: f32,
    /// The fourth, or alpha.
    w: f32,
}

/// Takes a vector or a color apart. Components that it lacks are 0.
///
/// - input = 0 (-2 to 2): The vector.
///
/// Example: {"input": "@image"}
fn main(input: Vector) -> Components {
    return Components(input.x, input.y, input.z, input.w);
}
