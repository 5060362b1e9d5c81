struct Copies {
    /// To the nearest copy, negative inside.
    distance: f32,
    /// A random number from 0 to 1 for each copy.
    id: f32,
    /// The copy's column and row.
    index: vec2f,
}

/// Copies a shape from the middle of the frame onto a grid.
///
/// The shape is evaluated for the four copies around each place, as Inigo Quilez advises, so it may be lopsided or
/// reach into its neighbors.
///
/// - distance = @sdf_circle: The distance to the shape.
/// - spacing = 0.7 (0 to 2): From one copy to the next, in frame heights.
/// - count = [0, 0] (0 to 12): Columns and rows, centered on the shape. 0 goes on forever.
/// - tiling = false (fixed): Rounds the spacing of endless copies so that they and their ids repeat with the frame.
/// - seed = 0 (0 to 100): Picks other ids.
///
/// Example: {"distance": "@sdf_star", "spacing": 0.55, "count": [3, 1]}
fn main(distance: f32, spacing: vec2f, count: vec2f, tiling: bool, seed: i32) -> Copies {
    let last = round(count) - 1.0;
    let middle = 0.5 * max(last, vec2f(0.0));
    let frame = vec2f(aspect(), 1.0);
    let copies_in_frame = cells_per_unit(frame * vec2f(quotient(1.0, spacing.x), quotient(1.0, spacing.y)), true);
    let is_tiled = vec2<bool>(tiling) & (last < vec2f(0.0)) & (spacing != vec2f(0.0));
    let period = select(spacing, frame / copies_in_frame, is_tiled);
    let density = vec2f(quotient(1.0, period.x), quotient(1.0, period.y));
    let first = floor(to_centered(current_uv()) * density + middle);
    var least = 1e30;
    var nearest = first;
    for (var i = 0; i < 4; i++) {
        let corner = first + vec2f(vec2i(i % 2, i / 2));
        let index = select(corner, clamp(corner, vec2f(0.0), 2.0 * middle), last >= vec2f(0.0));
        let copy = nearby(vec4f(distance), (middle - index) * period).x;
        nearest = select(nearest, index, copy < least);
        least = min(least, copy);
    }
    let nearest_in_tile = select(nearest, wrap_cell_index(nearest, copies_in_frame, true), is_tiled);
    return Copies(least, cell_id(nearest_in_tile, seed), nearest_in_tile);
}
