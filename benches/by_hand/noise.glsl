// Chris Wellons's lowbias32, as in the library.
uint scramble(uint bits) {
    bits = (bits ^ (bits >> 16)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15)) * 0x846ca68bu;
    return bits ^ (bits >> 16);
}

uint cell_bits(vec2 cell, int seed) {
    uvec2 whole = uvec2(ivec2(cell));
    return scramble(whole.x + scramble(whole.y + scramble(uint(seed) + 0x9e3779b9u)));
}

float random(vec2 cell, int seed) {
    return float(int(cell_bits(cell, seed) >> 8)) / 16777216.0;
}

float value_noise(vec2 p, int seed) {
    vec2 cell = floor(p), f = p - cell, ease = f * f * (3.0 - 2.0 * f);
    float below = mix(random(cell, seed), random(cell + vec2(1, 0), seed), ease.x);
    float above = mix(random(cell + vec2(0, 1), seed), random(cell + 1.0, seed), ease.x);
    return mix(below, above, ease.y);
}

float fbm(vec2 p, int octaves, int seed) {
    float sum = 0.0, total = 0.0, weight = 1.0;
    for (int octave = 0; octave < octaves; octave++) {
        sum += weight * value_noise(p, seed + 7919 * octave);
        total += weight;
        weight *= 0.5;
        p *= 2.0;
    }
    return sum / total;
}
