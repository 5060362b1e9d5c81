// Arithmetic that has an answer for every input.

const PI = 3.141592653589793;
const TAU = 6.283185307179586;

fn quotient(a: f32, b: f32) -> f32 {
    return select(a / b, 0.0, b == 0.0);
}

// Has the sign of `b`. The test also catches a quotient that was rounded just below an integer.
fn modulo(a: f32, b: f32) -> f32 {
    let rest = a - b * floor(quotient(a, b));
    return select(0.0, rest, abs(rest) < abs(b));
}

fn power(base: f32, exponent: f32) -> f32 {
    let size = pow(abs(base), exponent);
    let of_negative = select(0.0, select(size, -size, fract(exponent * 0.5) == 0.5), fract(exponent) == 0.0);
    return select(select(size, of_negative, base < 0.0), f32(exponent == 0.0), base == 0.0);
}

// From 0 at `low` to 1 at `high`, in a straight line. Reversed edges descend, and equal ones step.
fn ramp(low: f32, high: f32, x: f32) -> f32 {
    return select(saturate((x - low) / (high - low)), step(low, x), low == high);
}

// The same along an S curve.
fn smooth_ramp(low: f32, high: f32, x: f32) -> f32 {
    let t = ramp(low, high, x);
    return t * t * (3.0 - 2.0 * t);
}

// As x goes from 0 to 1, it rises smoothly to 1 at `peak` and falls back to 0.
fn swell(peak: f32, x: f32) -> f32 {
    let t = select((1.0 - x) / (1.0 - peak), x / peak, x < peak);
    return t * t * (3.0 - 2.0 * t);
}

// One unit long, or zero.
fn unit(v: vec3f) -> vec3f {
    let squared = dot(v, v);
    return v * select(inverseSqrt(squared), 0.0, squared == 0.0);
}

// Counterclockwise from +x, in radians from -pi to pi. Zero for a zero vector.
fn angle_of(v: vec2f) -> f32 {
    return select(atan2(v.y, v.x), 0.0, v.x == 0.0 && v.y == 0.0);
}

// How far the soft maximum, log(e^a + e^b) at this scale, is above the hard one. In this form it cannot overflow.
fn soft_excess(apart: f32, softness: f32) -> f32 {
    return abs(softness) * log(1.0 + exp(-abs(apart) * quotient(1.0, abs(softness))));
}
