vec2 point_in(vec2 cell, float t) {
    uint bits = cell_bits(cell, 0);
    return 0.5 + 0.5 * sin(0.6 * t + 6.2831853 / 65536.0 * vec2(ivec2(bits >> 16, bits & 0xffffu)));
}

vec3 shade(vec2 uv, float t) {
    vec2 p = (uv - 0.5) * vec2(resolution.x / resolution.y, 1.0) * 7.0, home = floor(p), cell, closest;
    float least = 1e9, edge = 1e9;
    for (int y = -1; y <= 1; y++) for (int x = -1; x <= 1; x++) {
        vec2 other = home + vec2(x, y), toward = other + point_in(other, t) - p;
        if (dot(toward, toward) < least) {
            least = dot(toward, toward);
            cell = other;
            closest = toward;
        }
    }
    for (int y = -2; y <= 2; y++) for (int x = -2; x <= 2; x++) {
        if (x * x + y * y == 0 || x * x + y * y == 8) continue;
        vec2 other = cell + vec2(x, y), toward = other + point_in(other, t) - p;
        edge = min(edge, dot(0.5 * (closest + toward), normalize(toward - closest)));
    }
    vec3 glass = (0.55 + 0.45 * cos(6.3 * random(cell, 1) + vec3(0.0, 2.1, 4.2))) * (1.1 - 0.6 * sqrt(least));
    return glass * smoothstep(0.02, 0.05, edge) * (1.0 - dot(uv - 0.5, uv - 0.5));
}
