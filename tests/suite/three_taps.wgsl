/// The mean of three pixels in a row.
fn main(input: Vector) -> Vector {
    let source = picture(input);
    let offset = vec2f(1.0, 0.0);
    let center = current_pixel();
    return (tap(source, center - offset) + tap(source, center) + tap(source, center + offset)) / 3.0;
}
