/// Shines a lamp on an image that has a relief, with Lambert's diffuse light and Blinn's highlight.
///
/// - input = #808080: The color of the surface.
/// - normal = [0, 0, 1]: Which way it faces, from `finite_difference_normal`.
/// - relief = 1 (0 to 2): Multiplies its slope.
/// - position = [-0.3, 0.2, 0.4] (-1 to 1): Where the lamp is, in the units of p, with z out of the screen.
/// - color = #ffffff: The lamp's color.
/// - intensity = 1.5 (0 to 8): How bright it is.
/// - reach = 1 (0.05 to 4): The distance at which its light has halved.
/// - ambient = #202020: The light that falls everywhere.
/// - specular = 0.3 (0 to 2): How bright the highlight is.
/// - shininess = 40 (1 to 256): Higher values make it smaller.
/// - p = @centered: The position.
///
/// Example: {"input": "#c2703d", "normal": "@finite_difference_normal.normal", "relief": 0.05}
fn main(
    input: Color, normal: vec3f, relief: f32, position: vec3f, color: Color, intensity: f32, reach: f32,
    ambient: Color, specular: f32, shininess: f32, p: vec2f,
) -> Color {
    let facing = unit(normal * vec3f(relief, relief, 1.0));
    let to_lamp = position - vec3f(p, 0.0);
    let falloff = quotient(reach * reach, reach * reach + dot(to_lamp, to_lamp));
    let arriving = premultiplied(color).rgb * intensity * falloff;
    let diffuse = max(dot(facing, unit(to_lamp)), 0.0);
    let halfway = unit(unit(to_lamp) + vec3f(0.0, 0.0, 1.0));
    // The ramp puts the highlight out on slopes that face away, without a hard edge.
    let gleam = power(saturate(dot(facing, halfway)), max(shininess, 0.0)) * ramp(0.0, 0.1, diffuse);
    return vec4f(input.rgb * (premultiplied(ambient).rgb + arriving * diffuse) + arriving * specular * gleam, input.a);
}
