struct Combined {
    /// x, y and z.
    vec3: vec3f,
    /// x and y.
    vec2: vec2f,
    /// All four, as plain numbers.
    vec4: vec4f,
    /// All four, as red, green, blue and alpha.
    color: Color,
}

/// Builds a vector or a color from numbers.
///
/// - x = 0 (-2 to 2): The first, or red.
/// - y = 0 (-2 to 2): The second, or green.
/// - z = 0 (-2 to 2): The third, or blue.
/// - w = 1 (-2 to 2): The fourth, or alpha.
///
/// Example: {"x": "@uv.x", "y": "@fbm", "z": "@rings"}
fn main(x: f32, y: f32, z: f32, w: f32) -> Combined {
    let all = vec4f(x, y, z, w);
    return Combined(all.xyz, all.xy, all, all);
}
