// Images for filters, and the Gaussian blur that many of them build on.

// `field` at the frame's pixel centers. The compiler stores it or computes it again, whichever is cheaper.
fn picture(field: vec4f) -> Picture {
    return store(field, frame_size(), AUTOMATIC, 0);
}

// A Gaussian along one axis. `first` is how far the nearest pixel centers are from `center`: 0 or a half.
fn gaussian_line(source: Picture, center: vec2f, axis: vec2f, variance: f32, first: f32) -> vec4f {
    return sum_gaussian_line(source, center, axis, variance, first, WrapRange());
}

fn sum_gaussian_line(source: Picture, center: vec2f, axis: vec2f, variance: f32, first: f32, range: WrapRange) -> vec4f {
    let falloff = -0.5 / max(variance, 1e-4);
    // Each weight is the one before times a ratio, and so is each ratio.
    var weight = exp(falloff * first * first);
    var ratio = exp(falloff * (2.0 * first + 1.0));
    var total = select(weight, 0.5, first == 0.0);
    var sum = sum_texel_pair(source, center, axis, first, range) * total;
    var offset = first + 1.0;
    let reach = 3.0 * sqrt(max(variance, 0.0)) + 0.5;
    // The test is at the end because lavapipe runs a loop's whole body once more after a test at the start.
    loop {
        weight *= ratio;
        ratio *= exp(2.0 * falloff);
        total += weight;
        sum += sum_texel_pair(source, center, axis, offset, range) * weight;
        offset += 1.0;
        continuing { break if offset > reach; }
    }
    return sum * (0.5 / total);
}

// The mean of a row's pixels under a tent that reaches `block` pixels each way.
fn tent_line(source: Picture, center: vec2f, block: f32) -> vec4f {
    return sum_tent_line(source, center, block, WrapRange());
}

fn sum_tent_line(source: Picture, center: vec2f, block: f32, range: WrapRange) -> vec4f {
    var x = floor(center.x - block + 0.75) + 0.5;
    var sum = vec4f(0.0);
    loop {
        sum += texel_in_range(source, vec2f(x, center.y), vec2f(1.0, 0.0), range) * (block - abs(x - center.x));
        x += 1.0;
        continuing { break if x >= center.x + block; }
    }
    return sum * (1.0 / (block * block));
}

// Blurs in three passes on a grid of blocks about half a sigma wide, so that the cost hardly depends on sigma.
// The caller premultiplies colors. `sigma` is in pixels, and must be the same all over the frame.
fn gaussian(field: vec4f, sigma: f32) -> vec4f {
    return blur_with_wrap(field, sigma, WRAP_CLAMP);
}

// The same with a `wrap` mode. Light is mirrored, which conserves it and leaves a uniform image uniform.
fn blur_with_wrap(field: vec4f, sigma: f32, wrap: i32) -> vec4f {
    let spread = min(select(0.0, abs(sigma), abs(sigma) > 0.0), 8192.0);
    let block = select(clamp(floor(spread * 0.5), 2.0, 256.0), 1.0, spread < 2.2);
    let first = select(0.5, 0.0, block % 2.0 == 1.0);
    // Shrinking with a tent and enlarging again each blur by this variance, which the Gaussians then leave out.
    let blurred = (block * block + 3.0 * first - 1.0) / 6.0;
    // The outermost blocks lie wholly outside the frame, so that clamping to them is clamping to its edge.
    let margin = select(2.0, 0.0, block == 1.0 && wrap == WRAP_CLAMP);
    let blocks = ceil(frame_size() / block) + 2.0 * margin;
    let columns = vec2f(blocks.x, frame_size().y);

    let in_columns = current_uv() * columns;
    let source = store(field, frame_size(), AUTOMATIC, 2);
    let frame_width = WrapRange(wrap, 0.0, frame_size().x, false);
    let narrow = sum_tent_line(source, vec2f((in_columns.x - margin) * block, in_columns.y), block, frame_width);

    let in_blocks = current_uv() * blocks;
    let row = vec2f(in_blocks.x, (in_blocks.y - margin) * block);
    let tall = store(narrow, columns, AUTOMATIC, 1000);
    let frame_height = WrapRange(wrap, 0.0, frame_size().y, false);
    let down = sum_gaussian_line(tall, row, vec2f(0.0, 1.0), spread * spread - blurred, first, frame_height);
    let small = store(down, blocks, AUTOMATIC, 1000);

    let left = (spread * spread - 2.0 * blurred) / (block * block);
    let width_in_blocks = WrapRange(wrap, margin, frame_size().x / block, true);
    let across = sum_gaussian_line(small, in_blocks, vec2f(1.0, 0.0), left, 0.0, width_in_blocks);
    let done = store(across, blocks, AUTOMATIC, 1000);
    return tap(done, get_pixel_in_frame(wrap) * (1.0 / block) + margin);
}
