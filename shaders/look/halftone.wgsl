// How much of this pixel is inked by a screen whose dots cover `tone` of the paper.
fn inked(cells: vec2f, angle: f32, tone: f32) -> f32 {
    let place = turned(cells, -angle);
    // Past pi / 4 the dots overlap, and what shrinks evenly is the area of the gaps between them.
    let overlapping = mix(sqrt(0.5), 0.5, sqrt((1.0 - tone) / (1.0 - PI / 4.0)));
    let radius = select(sqrt(tone / PI), overlapping, tone > PI / 4.0);
    // The soft edge lies inside the smallest dot and outside the largest, to keep white clean and black solid.
    let edge = pixel_width(cells);
    let cover = ramp(-tone * edge, (1.0 - tone) * edge, radius - length(place - round(place)));
    return mix(tone, cover, resolved_share(cells.y));
}

/// Prints an image as dots of ink. Dots too fine for the pixels fade to an even tone.
///
/// - input = #808080: The image.
/// - scale = 60 (10 to 200): Dots in one unit of p.
/// - inks = mono (mono | cmyk): One ink, or cyan, magenta and yellow as well, at a printer's angles.
/// - angle = 45 (0 to 90): How far the rows of dark dots are turned, in degrees. The other inks turn with them.
/// - ink = #000000: The dark ink.
/// - paper = #ffffff: What it is printed on.
/// - p = @centered: The position.
///
/// Example: {"input": "@image", "scale": 40, "inks": "cmyk"}
fn main(input: Color, scale: f32, inks: i32, angle: f32, ink: Color, paper: Color, p: vec2f) -> Color {
    let color = saturate(input.rgb);
    let cells = p * scale;
    var light = luminance(color);
    var sheet = paper;
    if inks == 1 {
        light = brightest_channel(color);
        let tones = saturate((light - color) * quotient(1.0, light));
        let cover = vec3f(
            inked(cells, angle - 30.0, tones.r),
            inked(cells, angle + 30.0, tones.g),
            inked(cells, angle - 45.0, tones.b),
        );
        let beneath = mix(vec3f(1.0), paper.rgb, paper.a);
        let clear = (1.0 - paper.a) * (1.0 - brightest_channel(cover));
        sheet = unpremultiplied(vec4f(beneath * (1.0 - cover) - clear, 1.0 - clear));
    }
    let printed = over(ink, sheet, inked(cells, angle, saturate(1.0 - light)));
    return vec4f(printed.rgb, printed.a * input.a);
}
