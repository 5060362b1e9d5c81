/// One WGSL expression, over inputs that you name yourself.
///
/// It has WGSL's meaning, and may give a number, a boolean or a vector.
///
/// Example: {"code": "0.5 + 0.5 * cos(8.0 * p.xyx + vec3f(0.0, 2.0, 4.0))", "p": "@uv"}
fn main() -> f32 {
    return 0.0;
}
