vec3 shade(vec2 uv, float t) {
    vec2 p = (uv - 0.5) * vec2(resolution.x / resolution.y, 1.0);
    float vein = 0.5 + 0.5 * sin(9.0 * p.x + 14.0 * fbm(4.0 * p, 6, 0));
    vec3 marble = mix(vec3(0.1, 0.12, 0.16), vec3(0.4, 0.42, 0.5), vein);
    float c = cos(radians(25.0 * t)), s = sin(radians(25.0 * t));
    vec2 beyond = abs(mat2(c, s, -s, c) * p) - vec2(0.25, 0.07);
    float bar = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0);
    float shape = min(bar, distance(p, 0.25 * vec2(cos(t), sin(1.3 * t))) - 0.12);
    vec3 halo = mix(marble, vec3(1.0, 0.4, 0.1), exp2(-max(shape, 0.0) / 0.03));
    return mix(vec3(1.0, 0.9, 0.6), halo, clamp(shape / 0.004 + 0.5, 0.0, 1.0));
}
