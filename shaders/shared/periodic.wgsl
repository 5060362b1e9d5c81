// Antialiasing and cells for repeating patterns.
// A folded distance has no usable derivative at its folds, so these measure the pixel before folding.

// How much each coordinate changes across this pixel.
fn pixel_extent(p: vec2f) -> vec2f {
    return vec2f(length(get_pixel_gradient(p.x)), length(get_pixel_gradient(p.y)));
}

// The same as one number, for positions that are scaled alike both ways.
fn pixel_width(p: vec2f) -> f32 {
    return max(pixel_extent(p).x, pixel_extent(p).y);
}

// The fraction of a turn about the origin that this pixel takes up.
fn turns_in_pixel(p: vec2f) -> f32 {
    return pixel_width(p) / max(TAU * length(p), 1e-6);
}

fn bands_up_to(x: f32, width: f32) -> f32 {
    return round(x) * width + clamp(x - round(x), -0.5 * width, 0.5 * width);
}

// How much of a pixel `extent` wide is covered by bands around the integers. Fine bands fade to their mean.
fn band_coverage(x: f32, width: f32, extent: f32) -> f32 {
    let reach = max(0.5 * extent, 1e-5);
    let low = x - round(x) - reach;
    let high = x - round(x) + reach;
    return saturate((bands_up_to(high, saturate(width)) - bands_up_to(low, saturate(width))) / (high - low));
}

// The same for bands along both axes.
fn grid_coverage(p: vec2f, width: vec2f, extent: vec2f) -> f32 {
    return mix(band_coverage(p.x, width.x, extent.x), 1.0, band_coverage(p.y, width.y, extent.y));
}

// `p` in the grid of one row, where the odd rows are moved right by `stagger`.
fn staggered(p: vec2f, row: f32, stagger: f32) -> vec2f {
    return vec2f(p.x - stagger * modulo(row, 2.0), p.y);
}

struct RowCell { index: vec2f, local: vec2f }

fn cell_in_row(p: vec2f, row: f32, stagger: f32, row_height: f32) -> RowCell {
    let place = staggered(p, row, stagger);
    let index = vec2f(floor(place.x), row);
    return RowCell(index, place - (index + 0.5) * vec2f(1.0, row_height));
}

// The cell whose middle is nearest, which with a stagger may be in the next row.
fn nearest_in_rows(p: vec2f, stagger: f32, row_height: f32) -> RowCell {
    let row = floor(p.y / row_height - 0.5);
    let below = cell_in_row(p, row, stagger, row_height);
    let above = cell_in_row(p, row + 1.0, stagger, row_height);
    let is_above = dot(above.local, above.local) < dot(below.local, below.local);
    return RowCell(select(below.index, above.index, is_above), select(below.local, above.local, is_above));
}

fn cell_id(index: vec2f, seed: i32) -> f32 {
    return bits_to_float(cell_bits(index, seed));
}

// The columns and rows in one unit of a position. With `tiling` they are integers, and staggered rows come in pairs.
fn count_staggered_cells(scale: vec2f, stagger: f32, tiling: bool) -> vec2f {
    let group = vec2f(1.0, select(1.0, 2.0, tiling && fract(stagger) != 0.0));
    return cells_per_unit(scale / group, tiling) * group;
}

// With `tiling`, a cell's column and row within a tile of `cell_count` cells.
fn wrap_cell_index(index: vec2f, cell_count: vec2f, tiling: bool) -> vec2f {
    return wrapped(index, lattice(0, 0, cell_count, tiling));
}
