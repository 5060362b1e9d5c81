// Converts a rendered frame to what egui draws: premultiplied, sRGB-encoded colors at about their size on screen.
// `linear_to_srgb` is prepended when the module is created.

struct Parameters {
    // The width and height of the block of texels that one output pixel averages.
    block_size: u32,
    // The channel to show in gray, or 4 for all of them.
    channel: u32,
    // 1 if `frame` holds linear light.
    is_linear: u32,
}

// Statistics of a row, or of the whole frame.
struct Summary {
    // The range of the red channel, extended to include -1 and 1.
    minimum: f32,
    maximum: f32,
    is_gray: bool,
    // Whether every texel equals the frame's first one.
    is_constant: bool,
}

// It has straight alpha.
@group(0) @binding(0) var frame: texture_2d<f32>;
@group(0) @binding(1) var<uniform> parameters: Parameters;
// The output of the preceding `summarize_` pass. It is an integer texture, since not every device renders to floats.
@group(0) @binding(2) var summaries: texture_2d<u32>;

const EMPTY_SUMMARY = Summary(-1.0, 1.0, true, true);

@vertex
fn fullscreen_vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index & 2u) * 2.0 - 1.0, 0.0, 1.0);
}

fn premultiply(color: vec4f) -> vec4f {
    return vec4f(color.rgb * color.a, color.a);
}

// The texels that an output pixel covers, from `start` up to but excluding `end`.
struct Block {
    start: vec2u,
    end: vec2u,
}

fn get_block(position: vec4f) -> Block {
    let start = vec2u(position.xy) * parameters.block_size;
    return Block(start, min(start + parameters.block_size, textureDimensions(frame)));
}

fn count_texels(block: Block) -> f32 {
    let size = block.end - block.start;
    return f32(size.x * size.y);
}

// An 8-bit frame, or one of its channels. egui's textures have no mips, so a minified frame would alias otherwise.
@fragment
fn convert_frame(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let block = get_block(position);
    var sum = vec4f(0.0);
    for (var y = block.start.y; y < block.end.y; y++) {
        for (var x = block.start.x; x < block.end.x; x++) {
            let texel = textureLoad(frame, vec2u(x, y), 0);
            let gray = vec4f(vec3f(texel[min(parameters.channel, 3u)]), 1.0);
            sum += select(premultiply(texel), gray, parameters.channel < 4u);
        }
    }
    return sum / count_texels(block);
}

fn pack_summary(summary: Summary) -> vec4u {
    let range = bitcast<vec2u>(vec2f(summary.minimum, summary.maximum));
    return vec4u(range, u32(summary.is_gray), u32(summary.is_constant));
}

fn load_summary(row: u32) -> Summary {
    let words = textureLoad(summaries, vec2u(0u, row), 0);
    return Summary(bitcast<f32>(words.x), bitcast<f32>(words.y), words.z != 0u, words.w != 0u);
}

fn merge_summaries(a: Summary, b: Summary) -> Summary {
    return Summary(
        min(a.minimum, b.minimum),
        max(a.maximum, b.maximum),
        a.is_gray && b.is_gray,
        a.is_constant && b.is_constant,
    );
}

// Maps a node's value to a premultiplied color. A gray frame is scaled to its range, which would be clipped otherwise,
// and its negative values, such as the inside of a shape, are blue.
fn visualize_value(value: vec4f, summary: Summary) -> vec4f {
    var color = value.rgb;
    if summary.is_gray {
        let negative_color = vec3f(0.1, 0.25, 0.6) + vec3f(0.0, 0.25, 0.4) * (value.r / summary.minimum);
        color = select(color / summary.maximum, negative_color, value.r < 0.0);
    }
    color = saturate(color);
    if parameters.is_linear != 0u {
        color = linear_to_srgb(color);
    }
    return premultiply(vec4f(color, saturate(value.a)));
}

// Writes one summary for each row of a float frame.
@fragment
fn summarize_rows(@builtin(position) position: vec4f) -> @location(0) vec4u {
    let first = textureLoad(frame, vec2u(0u), 0);
    var summary = EMPTY_SUMMARY;
    for (var x = 0u; x < textureDimensions(frame).x; x++) {
        let texel = textureLoad(frame, vec2u(x, u32(position.y)), 0);
        summary = merge_summaries(summary, Summary(texel.r, texel.r, all(texel.rg == texel.gb), all(texel == first)));
    }
    return pack_summary(summary);
}

// Writes three texels: the summary of all rows, the frame's first value, and that value's color from 0 to 255.
@fragment
fn summarize_frame(@builtin(position) position: vec4f) -> @location(0) vec4u {
    var summary = EMPTY_SUMMARY;
    for (var row = 0u; row < textureDimensions(frame).y; row++) {
        summary = merge_summaries(summary, load_summary(row));
    }
    let first = textureLoad(frame, vec2u(0u), 0);
    switch u32(position.x) {
        case 0u: { return pack_summary(summary); }
        case 1u: { return bitcast<vec4u>(first); }
        default: { return vec4u(visualize_value(first, summary) * 255.0 + 0.5); }
    }
}

// A float frame of a node's values.
@fragment
fn convert_values(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let block = get_block(position);
    let summary = load_summary(0u);
    var sum = vec4f(0.0);
    for (var y = block.start.y; y < block.end.y; y++) {
        for (var x = block.start.x; x < block.end.x; x++) {
            sum += visualize_value(textureLoad(frame, vec2u(x, y), 0), summary);
        }
    }
    return sum / count_texels(block);
}
