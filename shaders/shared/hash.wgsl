// Random numbers from 0 to 1, for the cells of a grid.

// The second choice of a node's `hash` input: the float hashes of the articles, which differ between GPUs.
const CLASSIC = 1;

// Chris Wellons's lowbias32.
fn scramble(bits: u32) -> u32 {
    let first = (bits ^ (bits >> 16u)) * 0x7feb352du;
    let second = (first ^ (first >> 15u)) * 0x846ca68bu;
    return second ^ (second >> 16u);
}

fn cell_bits(cell: vec2f, seed: i32) -> u32 {
    let whole = bitcast<vec2u>(vec2i(cell));
    return scramble(whole.x + scramble(whole.y + scramble(bitcast<u32>(seed) + 0x9e3779b9u)));
}

// An f32 holds 24 bits exactly, so this is the same everywhere.
fn bits_to_float(bits: u32) -> f32 {
    return f32(i32(bits >> 8u)) / 16777216.0;
}

// `cell` is two integers. The classic constants are those of The Book of Shaders.
fn random(cell: vec2f, hash: i32, seed: i32) -> f32 {
    if hash == CLASSIC {
        return fract(sin(dot(cell + f32(seed), vec2f(12.9898, 78.233))) * 43758.5453123);
    }
    return bits_to_float(cell_bits(cell, seed));
}

fn random2(cell: vec2f, hash: i32, seed: i32) -> vec2f {
    if hash == CLASSIC {
        let seeded = cell + f32(seed);
        return fract(sin(vec2f(dot(seeded, vec2f(127.1, 311.7)), dot(seeded, vec2f(269.5, 183.3)))) * 43758.5453);
    }
    let bits = cell_bits(cell, seed);
    return vec2f(vec2i(vec2u(bits >> 16u, bits & 0xffffu))) / 65536.0;
}

// The classic hash is Dave Hoskins's, of the cell folded into one number by `fold`.
fn random3(cell: vec2f, fold: vec2f, hash: i32, seed: i32) -> vec3f {
    if hash == CLASSIC {
        let spread = fract((cell.x * fold.x + cell.y * fold.y + f32(seed)) * vec3f(0.1031, 0.11369, 0.13787));
        let stirred = spread + dot(spread, spread.yzx + 19.19);
        return fract((stirred.xxy + stirred.yzz) * stirred.zyx);
    }
    return vec3f(random2(cell, hash, seed), bits_to_float(scramble(cell_bits(cell, seed))));
}
