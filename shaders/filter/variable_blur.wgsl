const LEVELS = 8;
// Pixels around each level, so that a tap never reaches the next one.
const MARGIN = 2.0;
// The variance of the Gaussian that halves a level, in that level's pixels.
const HALVING = 3.0;

// Makes the level `index`, with a border of MARGIN, from the one before. The first `source` has no border.
fn halved(source: Picture, index: i32, wrap: i32) -> Picture {
    let size = level_size(index);
    let margin = select(MARGIN, 0.0, index == 1);
    let frame_in_source = frame_size() / exp2(f32(index - 1));
    let width = WrapRange(wrap, margin, frame_in_source.x, index > 1);
    let height = WrapRange(wrap, margin, frame_in_source.y, index > 1);
    let columns = vec2f(size.x, picture_size(source).y);
    let in_columns = current_uv() * columns;
    let row = vec2f((in_columns.x - MARGIN) * 2.0 + margin, in_columns.y);
    let narrow = store(sum_gaussian_line(source, row, vec2f(1.0, 0.0), HALVING, 0.5, width), columns, AUTOMATIC, 0);
    let in_level = current_uv() * size;
    let column = vec2f(in_level.x, (in_level.y - MARGIN) * 2.0 + margin);
    return store(sum_gaussian_line(narrow, column, vec2f(0.0, 1.0), HALVING, 0.5, height), size, AUTOMATIC, 0);
}

/// A blur whose size may differ at every pixel, for depth of field, tilt-shift or misted glass.
///
/// It blends two levels of a Gaussian pyramid, after Burt and Adelson, so it is close to `blur` but not the same.
///
/// - input = 0: The image.
/// - sigma = 4 (0 to 64): The standard deviation in pixels, up to 256.
/// - amount = 1 (0 to 1): Multiplies sigma. Wire a mask here.
/// - wrap = clamp (clamp | repeat | mirror): What lies beyond the edges. Repeat keeps a tile seamless.
///
/// Example: {"input": "@image", "sigma": 12, "amount": "@centered.x"}
fn main(input: Vector, sigma: f32, amount: f32, wrap: i32) -> Vector {
    let spread = min(abs(sigma * amount), 256.0);
    let target_variance = spread * spread;
    let here = get_pixel_in_frame(wrap);
    let source = picture(weighted(input));

    // The levels are stacked in one image, so that a pixel reads two of them and not all.
    var stack = vec4f(0.0);
    var top = 0.0;
    var level = source;
    // Where to read the level on each side of `target_variance`, and its variance.
    var finer = vec3f(0.0);
    var coarser = vec3f(0.0);
    let stack_size = vec2f(level_size(1).x, height_of_levels());
    for (var index = 1; index <= LEVELS; index++) {
        level = halved(level, index, wrap);
        let in_level = current_uv() * stack_size - vec2f(0.0, top);
        stack = select(stack, texel(level, in_level), in_level.y > 0.0);
        let block = exp2(f32(index));
        // All the halvings so far, and the interpolation that enlarges it again.
        let variance = HALVING * (block * block - 1.0) / 3.0 + (block * block + 0.5) / 6.0;
        if target_variance >= coarser.z {
            finer = coarser;
            coarser = vec3f(here / block + vec2f(MARGIN, MARGIN + top), variance);
        }
        top += level_size(index).y;
    }
    let levels = store(stack, stack_size, AUTOMATIC, 0);
    let sharper = select(tap(levels, finer.xy), tap_with_wrap(source, current_pixel(), wrap), finer.z == 0.0);
    return straight(mix(sharper, tap(levels, coarser.xy), ramp(finer.z, coarser.z, target_variance)));
}

fn level_size(index: i32) -> vec2f {
    return ceil(frame_size() / exp2(f32(index))) + 2.0 * MARGIN;
}

fn height_of_levels() -> f32 {
    var height = 0.0;
    for (var index = 1; index <= LEVELS; index++) {
        height += level_size(index).y;
    }
    return height;
}
