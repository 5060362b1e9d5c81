/// Fractal noise from 0 to 1: octaves of finer and fainter noise, added up.
///
/// - p = @uv: The position. Wire `centered` for features that stay round in a wide frame.
/// - scale = 4 (1 to 32): Cells of the first octave in one unit of p.
/// - octaves = 5 (1 to 12, fixed): How many layers, up to 16.
/// - lacunarity = 2 (1 to 4): How much finer each octave is.
/// - gain = 0.5 (0 to 1): How much fainter each octave is.
/// - style = plain (plain | ridged | turbulent): Clouds, mountain ridges or billows.
/// - basis = value (value | gradient): The noise in each octave.
/// - tiling = false (fixed): Repeats in every unit of p, with the scale rounded to whole cells.
/// - seed = 0 (0 to 100): Picks another pattern.
/// - hash = integer (integer | classic): Integer looks the same on every GPU. Classic is the articles' float hash.
///
/// Example: {"p": "@centered"}
fn main(
    p: vec2f, scale: vec2f, octaves: i32, lacunarity: f32, gain: f32, style: i32, basis: i32, tiling: bool,
    seed: i32, hash: i32,
) -> f32 {
    var frequency = scale;
    var weight = 1.0;
    var total = 0.0;
    var sum = 0.0;
    for (var octave = 0; octave < clamp(octaves, 1, 16); octave++) {
        let cells = cells_per_unit(frequency, tiling);
        // Octaves that share their random numbers echo each other around the origin, as the articles' do.
        let grid = lattice(hash, select(seed + 7919 * octave, seed, hash == CLASSIC), cells, tiling);
        let noise = select(value_noise(p * cells, grid), gradient_noise(p * cells, grid), basis == 1);
        let folded = abs(2.0 * noise - 1.0);
        sum += weight * array(noise, (1.0 - folded) * (1.0 - folded), folded)[style];
        total += weight;
        weight *= abs(gain);
        frequency *= lacunarity;
    }
    return mark_continuous(sum * (1.0 / total), p);
}
