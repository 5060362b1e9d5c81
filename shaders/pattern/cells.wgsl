struct Cell {
    /// To the middle of the cell, in cells.
    distance: f32,
    /// From the middle of the cell, from -0.5 to 0.5.
    local: vec2f,
    /// The cell's column and row.
    index: vec2f,
}

/// A regular grid of square cells, and where each place lies in its own.
///
/// - p = @centered: The position.
/// - scale = 6 (1 to 40): Cells in one unit of p.
fn main(p: vec2f, scale: vec2f) -> Cell {
    let local = fract(p * scale) - 0.5;
    return Cell(mark_interior(length(local), 0.0, DISC_LIMIT_ROUND), local, floor(p * scale));
}
