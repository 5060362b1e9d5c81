/// Small drops that land on glass and slowly dry. It gives their height, from 0 to 1.
///
/// The method is that of "Heartfelt" by Martijn Steinrucken.
///
/// - p = @centered: The position.
/// - scale = 40 (5 to 100): Drops along one unit of p.
/// - size = 0.3 (0.05 to 0.5): Their radius, as a share of the spacing.
/// - amount = 1 (0 to 2): Scales their height.
/// - speed = 0.2 (0 to 1): Life cycles in a second.
/// - time = @time: The clock, in seconds.
/// - seed = 0 (0 to 100): Picks another pattern.
/// - hash = integer (integer | classic): Integer looks the same on every GPU. Classic is the articles' float hash.
///
/// Example: {"scale": 12, "amount": 2}
fn main(p: vec2f, scale: f32, size: f32, amount: f32, speed: f32, time: f32, seed: i32, hash: i32) -> f32 {
    let cell = floor(p * scale);
    let dice = random3(cell, vec2f(107.45, 3543.654), hash, seed);
    let age = fract(fract(time * speed) + dice.z);
    let fullness = fract(dice.z * 10.0) * swell(0.025, age);
    let center = 0.5 + 0.7 * (dice.xy - 0.5);
    let height = smoothstep(max(size, 1e-6), 0.0, distance(p * scale - cell, center)) * fullness;
    return mark_continuous(height, p) * amount;
}
