// Copies one texture to another. The function `transfer` is prepended when the module is built.

@group(0) @binding(0) var source: texture_2d<f32>;

// Whether the mip levels hold multiples of 1/255.
override rounds_to_bytes = false;

struct VertexOutput {
    @builtin(position) position: vec4f,
    // From 0 to 1, from the first texel of the viewport.
    @location(0) uv: vec2f,
}

@vertex
fn fullscreen_vertex(@builtin(vertex_index) index: u32) -> VertexOutput {
    let uv = vec2f(f32(index & 1u) * 2.0, f32(index & 2u));
    return VertexOutput(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

fn get_source_size() -> vec2f {
    return vec2f(textureDimensions(source));
}

fn load_texel(position: vec2f) -> vec4f {
    return textureLoad(source, vec2i(clamp(position, vec2f(0.0), get_source_size() - 1.0)), 0);
}

// Copies a finished frame to the host's target.
@fragment
fn present(fragment: VertexOutput) -> @location(0) vec4f {
    return transfer(load_texel(fragment.uv * get_source_size()));
}

// Loads the texel of an external image, flipped so that the first row is the bottom one, with NaN replaced by 0.
fn load_external(fragment: VertexOutput) -> vec4f {
    let raw = load_texel(vec2f(fragment.position.x, get_source_size().y - fragment.position.y));
    let is_nan = (bitcast<vec4u>(raw) & vec4u(0x7fffffffu)) > vec4u(0x7f800000u);
    // The bound makes infinities finite, and is low enough that the product of two channels does not overflow.
    return transfer(clamp(select(raw, vec4f(0.0), is_nan), vec4f(-1e18), vec4f(1e18)));
}

fn clamp_to_half(value: vec4f) -> vec4f {
    return clamp(value, vec4f(-65504.0), vec4f(65504.0));
}

// Imports an external image of colors, premultiplied.
@fragment
fn import_color(fragment: VertexOutput) -> @location(0) vec4f {
    let color = load_external(fragment);
    return clamp_to_half(vec4f(color.rgb * color.a, color.a));
}

// Imports an external image of data, whose fourth channel is not alpha.
@fragment
fn import_data(fragment: VertexOutput) -> @location(0) vec4f {
    return clamp_to_half(load_external(fragment));
}

// Loads a texel to average, from 0 to 255 if `rounds_to_bytes` is set.
fn load_mip_texel(position: vec2f) -> vec4f {
    let texel = load_texel(position);
    return select(texel, round(texel * 255.0), rounds_to_bytes);
}

// Rounds a mean to 8 bits, with ties to even. A quarter of all means are ties, which some GPUs round down and others
// up, so their coarse mip levels would diverge.
fn round_mip_texel(mean: vec4f) -> vec4f {
    return select(mean, round(mean) / 255.0, rounds_to_bytes);
}

// Builds the next mip level of a source whose dimensions are each even or 1.
@fragment
fn downsample_even(fragment: VertexOutput) -> @location(0) vec4f {
    let corner = floor(fragment.position.xy) * 2.0;
    let first_row = load_mip_texel(corner) + load_mip_texel(corner + vec2f(1.0, 0.0));
    let sum = first_row + load_mip_texel(corner + vec2f(0.0, 1.0)) + load_mip_texel(corner + 1.0);
    return round_mip_texel(sum * 0.25);
}

// Builds the next mip level at any size. A texel overlaps up to three on each axis, and is their area-weighted mean.
@fragment
fn downsample_odd(fragment: VertexOutput) -> @location(0) vec4f {
    let footprint = get_source_size() / max(floor(get_source_size() * 0.5), vec2f(1.0));
    let start = floor(fragment.position.xy) * footprint;
    var sum = vec4f(0.0);
    for (var y = 0.0; y < 3.0; y += 1.0) {
        for (var x = 0.0; x < 3.0; x += 1.0) {
            let texel = floor(fragment.position.xy) * 2.0 + vec2f(x, y);
            let overlap = max(min(texel + 1.0, start + footprint) - max(texel, start), vec2f(0.0));
            sum += load_mip_texel(texel) * overlap.x * overlap.y;
        }
    }
    return round_mip_texel(sum / (footprint.x * footprint.y));
}

// The offset makes every adapter select the same texel for a position that lies exactly between two.
fn load_nearest(position: vec2f) -> vec4f {
    return load_texel(position + 1.0 / 1024.0);
}

// Resizes feedback state. It copies texels, since interpolating straight alpha would leave dark fringes.
@fragment
fn resize(fragment: VertexOutput) -> @location(0) vec4f {
    return load_nearest(fragment.uv * get_source_size());
}
