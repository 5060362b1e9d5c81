vec3 shade(vec2 uv, float t) {
    float low = fbm((uv + t * vec2(0.03, 0.01)) * vec2(5, 3), 5, 0);
    float high = fbm((uv - t * vec2(0.02, 0.0)) * vec2(3, 8), 3, 1);
    vec3 sky = mix(vec3(0.6, 0.75, 0.9), vec3(0.15, 0.35, 0.75), uv.y);
    return mix(sky, vec3(mix(0.7, 1.1, high)), smoothstep(0.45, 0.75, low));
}
