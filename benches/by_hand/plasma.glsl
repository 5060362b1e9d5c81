vec3 shade(vec2 p, float t) {
    float v = sin(10.0 * p.x + t) + sin(4.3 * p.x - 0.7 * t + sin(2.0 * p.x + 0.3 * t));
    v += sin(7.0 * p.y - 1.3 * t) + cos(3.1 * p.y + cos(5.0 * p.y + 0.5 * t));
    v += sin(18.0 * length(p - 0.5 - 0.4 * vec2(sin(t / 3.0), cos(t / 2.0))) - t);
    return 0.5 + 0.5 * cos(1.2 * v + vec3(0.0, 2.1, 4.2) + 0.2 * t);
}
