/// How soon a point leaves the Mandelbrot set, and a sum over loops that nest, skip and stop early.
///
/// - p = @uv: The position.
/// - limit = 24 (1 to 64): The maximum iteration count.
fn main(p: vec2f, limit: f32) -> vec3f {
    var z = vec2f(0.0);
    var iteration_count = 0;
    while dot(z, z) < 4.0 && f32(iteration_count) < limit {
        z = vec2f(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + p * vec2f(3.0, 2.0) - vec2f(2.0, 0.7);
        iteration_count += 1;
    }
    var sum = 0.0;
    var weights = array(0.02, 0.05, 0.01);
    for (var i = 0; i < i32(p.x * 6.0); i++) {
        if i == 2 { continue; }
        for (var j = 0u; j < u32(p.y * 5.0); j++) {
            sum += weights[j % 3u];
            if sum > 0.4 { break; }
        }
    }
    // This one does not depend on position, so the web page runs it on the CPU.
    var steps = 0.0;
    while steps * steps < limit + current_time() { steps += 1.0; }
    return vec3f(f32(iteration_count) / limit, sum, steps * 0.1);
}
