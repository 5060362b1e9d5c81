// A table starts at the top with a lattice: lines of `size` entries along red, in reading order, with green changing
// before blue. That is all of a Hald image, which is square. The image of a `.cube` file is never square, and has a
// shaper at the bottom. engine/src/media/cube.rs describes it.
const CUBE_LINES_PER_ROW = 16.0;

struct Lattice {
    size: f32,
    lines_per_row: f32,
}

// `entry` is a position along red, and the index of a line.
fn read_entry(table: Image, lattice: Lattice, entry: vec2f) -> vec3f {
    let row = floor((entry.y + 0.5) * (1.0 / lattice.lines_per_row));
    let x = entry.x + lattice.size * (entry.y - row * lattice.lines_per_row);
    return image_texel(table, vec2f(x + 0.5, image_size(table).y - 0.5 - row)).rgb;
}

// Each texel holds a value and the next one.
fn read_shaper(table: Image, index: f32, fraction: f32) -> f32 {
    let extent = image_size(table);
    let row = floor((index + 0.5) * (1.0 / extent.x));
    let ends = image_texel(table, vec2f(index - row * extent.x + 0.5, row + 1.5));
    return mix(ends.x, ends.y, fraction);
}

// Returns the position in the lattice, from 0 to 1.
fn apply_shaper(table: Image, tones: vec3f) -> vec3f {
    let low = image_texel(table, vec2f(0.5, 0.5));
    let high = image_texel(table, vec2f(1.5, 0.5));
    let size = low.a + 256.0 * high.a;
    let position = saturate((tones - low.rgb) / (high.rgb - low.rgb)) * (size - 1.0);
    let indices = floor(position) + vec3f(0.0, 1.0, 2.0) * size;
    let fractions = fract(position);
    return vec3f(
        read_shaper(table, indices.r, fractions.r),
        read_shaper(table, indices.g, fractions.g),
        read_shaper(table, indices.b, fractions.b),
    );
}

// Returns the step from an entry to the next along the axis whose fraction is `fraction`.
fn get_stride(fraction: f32, fractions: vec3f, size: f32) -> vec2f {
    return select(vec2f(0.0, select(size, 1.0, fractions.g == fraction)), vec2f(1.0, 0.0), fractions.r == fraction);
}

// Crosses the cell one axis at a time, the furthest first. A corner that a tie leaves in doubt has no weight.
fn interpolate_tetrahedron(table: Image, lattice: Lattice, position: vec3f) -> vec3f {
    let cell = min(floor(position), vec3f(lattice.size - 2.0));
    let fractions = position - cell;
    let most = brightest_channel(fractions);
    let least = darkest_channel(fractions);
    let between = fractions.r + fractions.g + fractions.b - most - least;
    let first = vec2f(cell.r, cell.g + lattice.size * cell.b);
    let last = first + vec2f(1.0, 1.0 + lattice.size);
    let second = first + get_stride(most, fractions, lattice.size);
    let third = last - get_stride(least, fractions, lattice.size);
    return read_entry(table, lattice, first) * (1.0 - most)
        + read_entry(table, lattice, second) * (most - between)
        + read_entry(table, lattice, third) * (between - least)
        + read_entry(table, lattice, last) * least;
}

/// Grades an image with a color table: a `.cube` file in one dimension, three or both, or a Hald image.
///
/// The table is given sRGB numbers, in a linear graph too, and they are clamped to its domain.
///
/// - input = #808080: The image.
/// - table: The file, or an image parameter.
/// - amount = 1 (0 to 1): How much of it to use.
///
/// Example: {"input": "@image", "table": "shipped:/assets/warm.cube"}
fn main(input: Color, table: Image, amount: f32) -> Color {
    let data = as_color_table(table);
    let extent = image_size(data);
    let is_hald = extent.x == extent.y;
    let lines_per_row = select(CUBE_LINES_PER_ROW, round(pow(extent.x, 1.0 / 3.0)), is_hald);
    let lattice = Lattice(max(extent.x / lines_per_row, 2.0), lines_per_row);
    let tones = to_tones(input.rgb);
    let coordinates = saturate(select(apply_shaper(data, tones), tones, is_hald));
    let graded = interpolate_tetrahedron(data, lattice, coordinates * (lattice.size - 1.0));
    return vec4f(from_tones(mix(tones, graded, amount)), input.a);
}
