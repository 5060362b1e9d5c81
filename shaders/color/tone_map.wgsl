// Krzysztof Narkowicz's fit to the ACES curve.
fn aces(x: vec3f) -> vec3f {
    return x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14);
}

// John Hable's curve for Uncharted 2, with his constants multiplied out.
fn hable(x: vec3f) -> vec3f {
    return (x * (0.15 * x + 0.05) + 0.004) / (x * (0.15 * x + 0.5) + 0.06) - 1.0 / 15.0;
}

/// Rolls light of any strength off toward white, so that highlights keep their detail.
///
/// - input = #808080: The image, which may be far brighter than white.
/// - method = aces (reinhard | aces | hable): Reinhard is the flattest, and ACES has the most contrast.
/// - stops = 0 (-4 to 4): Each one doubles the light first.
///
/// Example: {"input": "@image", "stops": 1}
fn main(input: Color, method: i32, stops: f32) -> Color {
    let light = select(srgb_to_linear(input.rgb), input.rgb, is_linear()) * gain_of_stops(vec3f(stops));
    // Every curve is white by this limit, and the squares stay finite.
    let x = clamp(light, vec3f(0.0), vec3f(1e6));
    let curves = array(x / (1.0 + x), aces(x), hable(2.0 * x) / hable(vec3f(11.2)));
    let mapped = saturate(curves[method]);
    return vec4f(select(linear_to_srgb(mapped), mapped, is_linear()), input.a);
}
