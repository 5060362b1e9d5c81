struct Wave {
    /// p, displaced.
    moved: Any,
    /// The displacement alone.
    offset: Any,
}

/// Moves a position or a vertex to and fro in a traveling sine wave.
///
/// Each component has a wave of its own. For a mesh, wire one coordinate to p, give a direction such as [0, 1, 0],
/// and use `offset`.
///
/// - p = @uv: The coordinate that the wave runs along.
/// - amplitude = 0.01 (0 to 0.2): How far it moves each way.
/// - wavenumber = 15 (0 to 60): Radians in one unit of p.
/// - speed = 1 (-10 to 10): Radians in a second.
/// - phase = 0 (0 to 6.283): Radians to start with.
/// - direction = 1 (-1 to 1): Which way it moves.
/// - time = @time: The clock, in seconds.
///
/// Example: {"amplitude": 0.05}
fn main(p: Any, amplitude: Any, wavenumber: Any, speed: Any, phase: Any, direction: Any, time: f32) -> Wave {
    let offset = sin(p * wavenumber + modulo(time * speed + phase, TAU)) * (amplitude * direction);
    return Wave(p + offset, offset);
}
