/// Bows straight lines as a lens does, outward like a barrel or inward like a pincushion.
///
/// This is the first radial term of the Brown-Conrady model. A barrel is enlarged, so that it fills the frame.
///
/// - input = 0: What the lens sees.
/// - amount = 0.2 (-0.3 to 1): A barrel above 0, and a pincushion below.
/// - center = [0, 0] (-1 to 1): The lens's axis.
/// - uv = @uv: The position.
///
/// Example: {"input": "@cells", "amount": 0.9}
fn main(input: Vector, amount: f32, center: vec2f, uv: vec2f) -> Moved {
    let p = to_centered(uv) - center;
    let corner = to_centered(vec2f(1.0));
    let spread = (1.0 + amount / dot(corner, corner) * dot(p, p)) / (1.0 + max(amount, 0.0));
    return read_at(input, to_uv(center + p * spread));
}
