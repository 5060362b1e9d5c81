//! The code of generated `expression` nodes.

use effuse::Type;

/// An expression in the position `p`, the float `a` and the time `t`.
#[derive(Clone, Copy)]
pub struct Formula {
    pub ty: Type,
    pub code: &'static str,
}

impl Formula {
    const fn new(ty: Type, code: &'static str) -> Self {
        Self { ty, code }
    }
}

/// Each has a form that a transform or the simplifier matches.
pub const FORMULAS: [Formula; 12] = [
    Formula::new(Type::Float, "sin(t * 1.3 + 9.0 * p.x) * cos(a * 3.0 + 7.0 * p.y - t)"),
    Formula::new(Type::Float, "sin(floor(p.x * 7.3 + t) * 1.7 + cos(floor(p.y * 5.1 - a) * 2.3 + t))"),
    Formula::new(Type::Float, "smoothstep(0.3, 0.2, length(p - 0.4 - 0.1 * sin(t))) * exp(sin(a * 5.0 + p.x))"),
    Formula::new(Type::Float, "a * sin(t) + atan2(p.y + 0.1, p.x + 0.2) * log(1.5 + abs(p.x * p.y))"),
    Formula::new(Type::Vec2, "fract(p * 2.3 + t * 0.37) * a"),
    Formula::new(Type::Float, "select(a / 3.0, pow(abs(a), 0.7), p.x < 0.43 + 0.2 * p.y)"),
    Formula::new(Type::Vec3, "vec3f(p, a) / 1.7 * 0.9 + 0.1 - 0.05"),
    Formula::new(Type::Float, "clamp(a * 4.0 - 1.0, 0.0, 1.0) * cos(p.x * p.y * 11.0) + tanh(p.y * 3.0 - t * 0.1)"),
    Formula::new(Type::Float, "sin(7.0 * p.y) * smoothstep(0.1, 0.6, 0.3 / sqrt(max(a, 0.01)))"),
    Formula::new(Type::Vec2, "vec2f(p.x, 1.0 / sqrt(abs(p.y) + 0.05))"),
    Formula::new(Type::Float, "-p.x + a - (-p.y) * 0.5"),
    WAVES,
];

/// Bounded, and expensive enough to be stored rather than recomputed.
pub const WAVES: Formula = Formula::new(
    Type::Vec3,
    "sin(vec3f(p * 9.0, a * 4.0) + t + atan(exp(sin(p.yxy * vec3f(5.0, 4.0, 3.0) + 0.2 * pow(1.5 + \
     cos(p.xyx * vec3f(3.0, 2.0, 1.0) + tan(0.3 * sin(p.yxx + vec3f(0.0, 1.0, 2.0)))), vec3f(1.3))))))",
);
