//! Each operation has the same result when it is folded, computed on the CPU for a frame, and computed in a shader.

use effuse::{Effect, Options};
use serde_json::json;

use crate::support::{Frame, build_expression_graph, get_engine, parse_graph};

/// Expressions that together use every operation. `a` and `b` are floats of either sign. `I` and `J` stand for signed
/// integers that are derived from them, and `U` for an unsigned one.
const EXPRESSIONS: [&str; 14] = [
    "vec4f(a + b, a - b, a * b, a / b)",
    "vec4f(a % b, -a, min(a, b), max(a, b))",
    "vec4f(abs(a), sign(a), floor(a), ceil(a))",
    "vec4f(round(a), trunc(a), fract(a), sqrt(abs(a)))",
    "vec4f(inverseSqrt(abs(b)), exp(a), exp2(a), log(abs(b)))",
    "vec4f(log2(abs(b)), pow(abs(b), a), sin(a), cos(a))",
    "vec4f(tan(a), asin(a / 4.0), acos(a / 4.0), atan(a))",
    "vec4f(atan2(a, b), f32(a < b), f32(a <= b), f32(a == b))",
    "vec4f(select(a, b, a < 0.0 && b < 0.0), f32(a < 0.0 || b < 0.0), f32(!(a < b)), f32(bool(a)))",
    "vec4f(vec4i(I + J, I - J, I * J, I / J))",
    "vec4f(vec4i(I % J, I & J, I | J, I ^ J))",
    "vec4f(vec4i(~I, I << (U % 8u), I >> (U % 8u), abs(I) + sign(J) + min(I, J) - max(I, -J)))",
    "vec4f(vec4u(countOneBits(U), reverseBits(U) >> 20u, firstLeadingBit(U + 1u), (U * 2654435761u) >> 16u))",
    "vec4f(f32(bitcast<u32>(a) >> 20u), bitcast<f32>(U + 0x40000000u), f32(firstLeadingBit(I)), f32(U / 7u + U % 7u))",
];

/// Values of `a` and `b`, all exact in an f32.
const OPERAND_PAIRS: [[f64; 2]; 7] =
    [[1.5, 0.25], [-2.5, 0.75], [0.5, -1.75], [-0.375, -3.0], [0.0, 2.0], [1.25, 1.25], [3.5, 0.125]];
/// Vulkan allows `asin` and `acos` this relative error.
const TOLERANCE: f32 = 4e-4;

/// Where an expression is evaluated.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Evaluator {
    ConstantFolding,
    PerFrameProgram,
    Shader,
}

/// Compiles `code` so that `evaluator` computes it. `operands` are the defaults of the parameters `a` and `b`.
fn create_effect(code: &str, operands: [f64; 2], evaluator: Evaluator) -> Effect {
    // The floor of the uv is 0, but makes the operands depend on the position.
    let position = if evaluator == Evaluator::Shader { json!("@uv") } else { json!(0) };
    let [a, b] = operands.map(|operand| json!({ "type": "float", "default": operand }));
    let graph = parse_graph(json!({
        "params": { "a": a, "b": b },
        "nodes": {
            "operands": { "type": "expression", "code": "vec2f(a, b) + floor(p)", "a": "$a", "b": "$b", "p": position },
            "out": { "type": "expression", "code": code, "a": "@operands.x", "b": "@operands.y" },
        },
    }));
    let mut options = Options::default();
    if evaluator == Evaluator::ConstantFolding {
        options.fixed.extend(["a".into(), "b".into()]);
    }
    let effect = Effect::with_options(get_engine(), &graph, options).unwrap();
    let is_per_frame = effect.plan().per_frame_nodes.iter().any(|node| node == "out");
    assert!(is_per_frame || evaluator != Evaluator::PerFrameProgram, "{code} is not computed on the CPU");
    assert!(!is_per_frame || evaluator != Evaluator::ConstantFolding, "{code} is not folded");
    effect
}

fn evaluate_expression(effect: &mut Effect, [a, b]: [f64; 2]) -> [f32; 4] {
    effect.set("a", a).unwrap();
    effect.set("b", b).unwrap();
    effect.float_image([1, 1], 0.0).unwrap().get_pixel(0, 0).0
}

#[test]
fn constant_folding_and_the_per_frame_program_match_the_shader() {
    for expression in EXPRESSIONS {
        let code =
            expression.replace('I', "i32(a * 40.0)").replace('J', "i32(b * 8.0)").replace('U', "u32(abs(a) * 99.0)");
        let mut shader_effect = create_effect(&code, OPERAND_PAIRS[0], Evaluator::Shader);
        for evaluator in [Evaluator::PerFrameProgram, Evaluator::ConstantFolding] {
            let mut effect = create_effect(&code, OPERAND_PAIRS[0], evaluator);
            for operands in OPERAND_PAIRS {
                let expected = evaluate_expression(&mut shader_effect, operands);
                let actual = evaluate_expression(&mut effect, operands);
                let is_near = |channel: usize| {
                    (actual[channel] - expected[channel]).abs() <= TOLERANCE * expected[channel].abs().max(1.0)
                };
                assert!(
                    (0..4).all(is_near),
                    "{code} of {operands:?}: {evaluator:?} gives {actual:?}, a shader {expected:?}"
                );
            }
        }
    }
}

/// Each expression has a result that WGSL specifies, for an input at which devices and languages often differ.
#[test]
fn edge_cases_follow_the_specification() {
    // `a` is 0 and `b` is 1, which only constant folding knows. `MIN` stands for the least i32.
    const OPERANDS: [f64; 2] = [0.0, 1.0];
    let cases = [
        ("vec4f(vec4i(7 / i32(a), 7 % i32(a), MIN / -i32(b), MIN % -i32(b)))", [7.0, 0.0, -2147483648.0, 0.0]),
        (
            "vec4f(vec4i(-MIN, abs(MIN), (MIN - i32(b)) >> 24u, -7 % (i32(b) + 2)))",
            [-2147483648.0, -2147483648.0, 127.0, -1.0],
        ),
        ("vec4f(vec4u(7u / u32(a), 7u % u32(a), 5u << (u32(b) + 32u), 64u >> (u32(b) + 33u)))", [7.0, 0.0, 10.0, 16.0]),
        (
            "vec4f(vec4i(i32(b * 1e20) >> 4u, i32(b * -1e20), i32(u32(-b)), i32(-1.9 * b)))",
            [134217720.0, -2147483648.0, 0.0, -1.0],
        ),
        ("vec4f(round(b * 0.5), round(b * 1.5), round(b * -2.5), fract(b * -0.25))", [0.0, 2.0, -2.0, 0.75]),
        (
            "vec4f(f32(u32(b) + 16777216u) - 16777216.0, sign(a), -5.5 % (b + b), f32(firstLeadingBit(i32(a))))",
            [0.0, 0.0, -1.5, -1.0],
        ),
        ("vec4f(log(-b), sqrt(-b), min(b / a, 5.0), max(-b / a, -5.0))", [0.0, 0.0, 5.0, -5.0]),
        (
            "vec4f(mix(b * 1e9, 0.25, b), mix(0.25, b * 1e9, a), step(0.99999999 * b, b), floor(0.99999999 * b))",
            [0.25, 0.25, 1.0, 1.0],
        ),
    ];
    for (expression, expected) in cases {
        let code = expression.replace("MIN", "(i32(b) << 31u)");
        for evaluator in [Evaluator::Shader, Evaluator::PerFrameProgram, Evaluator::ConstantFolding] {
            let actual = evaluate_expression(&mut create_effect(&code, OPERANDS, evaluator), OPERANDS);
            assert_eq!(actual, expected, "{code} by {evaluator:?}");
        }
    }
}

#[test]
fn bit_fields_follow_the_specification() {
    // `U` stands for 0x9001abc0, and `I` for the i32 with the same bits.
    for (expression, expected) in [
        ("vec4u(extractBits(U, 4u, 8u), extractBits(U, 4u, 0u), extractBits(U, 28u, 9u), 0u)", [0xbc, 0, 9, 0]),
        ("vec4i(extractBits(I, 4u, 4u), extractBits(I, 16u, 4u), extractBits(I, 40u, 1u), 0)", [-4, 1, 0, 0]),
        (
            "vec4u(insertBits(U, 23u, 4u, 4u), insertBits(U, 7u, 4u, 0u), insertBits(U, 7u, 0u, 32u), 0u) % 4096u",
            [0xb70, 0xbc0, 7, 0],
        ),
        (
            "vec4i(firstTrailingBit(I), firstTrailingBit(I & 1), countTrailingZeros(I & 1), countLeadingZeros(I))",
            [6, -1, 32, 0],
        ),
    ] {
        let code = expression.replace('I', "bitcast<i32>(U)").replace('U', "(0x9001abc0u + u32(uv.x))");
        let frame = Frame::render_verified(build_expression_graph(&format!("vec4f({code})")), [1, 1], 0.0);
        assert_eq!(frame.get_pixel(0, 0).map(|channel| channel as i32), expected, "{code}");
    }
}
