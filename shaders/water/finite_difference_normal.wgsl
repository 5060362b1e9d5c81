struct Relief {
    /// How fast the height rises along each axis of p.
    slope: vec2f,
    /// One unit long, with z out of the screen.
    normal: vec3f,
}

// The chain rule, solved for the slope along p.
fn screen_slope(height: f32, p: vec2f) -> vec2f {
    let across = dpdx(vec3f(p, height));
    let up = dpdy(vec3f(p, height));
    let normal = cross(across, up);
    return -normal.xy * quotient(1.0, normal.z);
}

/// The slope and the normal of any height field, found by evaluating it again a little way off.
///
/// - height = 0: The field.
/// - epsilon = 0.001 (0.0001 to 0.02): How far off, in the units of p.
/// - p = @uv: If wired, only what depends on this wire is evaluated again. Otherwise the position itself moves.
/// - method = forward (forward | screen): Screen compares neighboring pixels, which is a third of the work but blocky.
///
/// Example: {"height": "@value_noise"}
fn main(height: f32, epsilon: f32, p: vec2f, method: i32) -> Relief {
    let field = vec4f(height);
    let further = vec2f(moved(field, vec2f(epsilon, 0.0)).x, moved(field, vec2f(0.0, epsilon)).x);
    let slope = select((further - height) * quotient(1.0, epsilon), screen_slope(height, p), method == 1);
    return Relief(slope, normalize(vec3f(-slope, 1.0)));
}
