vec3 shade(vec2 uv, float t) {
    vec2 grid = uv * vec2(32, 18), c = floor(grid);
    float beat = sin(0.7 * c.x + 2.0 * t) * cos(0.9 * c.y - 1.1 * t) + sin(0.4 * length(c - vec2(16, 9)) - 3.0 * t);
    float hue = atan(c.y - 8.5, c.x - 15.5) + 0.5 * beat + t;
    vec3 paint = pow(0.55 + 0.45 * cos(hue + vec3(0.0, 2.1, 4.2)), vec3(1.4)) * exp(0.3 * beat - 0.4);
    float r = 0.3 + 0.08 * beat;
    return paint * (1.15 - smoothstep(r - 0.05, r + 0.05, length(fract(grid) - 0.5)));
}
