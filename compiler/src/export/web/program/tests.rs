//! Runs printed programs in Node.js, and compares their registers with those of [`Program::run`].

use std::io::Write;
use std::process::{Command, Stdio};

use effuse_plan::limits::MAX_FRAME_ITERATION_COUNT;
use effuse_plan::{Instruction, MathOp, Program, Register, Registers, ScalarType};

use super::{MATH_SCRIPT, format_numbers, print_program};

/// Defines `runProgram`, which prints one line of JSON with the outcome for each list of parameters.
const HARNESS: &str = "
function runProgram(program, parameterLists) {
  const outcomes = parameterLists.map((parameters) => {
    try {
      return { Ok: Array.from(program({ parameters }), (value) => (Object.is(value, -0) ? '-0' : String(value))) };
    } catch (error) {
      return { Err: error.message };
    }
  });
  console.log(JSON.stringify(outcomes));
}
";

/// Neither JavaScript nor Rust requires transcendental functions to be correctly rounded.
const TRANSCENDENTAL_TOLERANCE: f64 = 1e-13;

/// The final registers, or the message of an error.
type Outcome = Result<Registers, String>;

struct TestCase {
    program: Program,
    parameter_lists: Vec<Vec<f64>>,
}

/// Returns the outcome for each parameter list of each of `cases`.
fn run_in_node(cases: &[TestCase]) -> Vec<Vec<Outcome>> {
    let mut script = format!("{MATH_SCRIPT}{HARNESS}");
    for case in cases {
        let lists: Vec<String> = case.parameter_lists.iter().map(|list| format_numbers(list)).collect();
        script += &format!("runProgram({}, [{}]);\n", print_program(&case.program), lists.join(", "));
    }
    let mut node = Command::new("node")
        .arg("--input-type=module")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("this test needs Node.js");
    // Node.js reads all of its input before it runs any of it.
    node.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    let output = node.wait_with_output().unwrap();
    assert!(output.status.success());

    let lines = String::from_utf8(output.stdout).unwrap();
    let outcomes: Vec<Vec<Outcome>> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let expected_counts: Vec<usize> = cases.iter().map(|case| case.parameter_lists.len()).collect();
    assert_eq!(outcomes.iter().map(Vec::len).collect::<Vec<_>>(), expected_counts);
    outcomes
}

fn run_in_rust(program: &Program, parameters: &[f64]) -> Outcome {
    let mut registers = Registers::default();
    let result = program.run(parameters, |_| unreachable!("these programs read no frame input"), &mut registers);
    result.map(|()| registers).map_err(|error| error.to_string())
}

fn list_edge_values(ty: ScalarType) -> Vec<f64> {
    let max_f32 = f64::from(f32::MAX);
    let magnitudes =
        [0.0, 1e-50, 0.1, 0.499_999_999_999_999_94, 0.5, 1.0, 1.5, 2.5, 31.0, 2.147_483_6e9, 5e9, max_f32, 1e40];
    let signed = [0, 1, -1, 2, -7, 31, 32, 33, 16_777_217, 747_796_405, i32::MAX, i32::MIN];
    let unsigned = [0, 1, 2, 7, 31, 32, 33, 16_777_217, 747_796_405, 0x7f80_0000, 0x8000_0000, u32::MAX];
    match ty {
        ScalarType::Float => {
            let finite_values = magnitudes.into_iter().flat_map(|magnitude| [magnitude, -magnitude]);
            finite_values.chain([f64::INFINITY, f64::NEG_INFINITY, f64::NAN]).collect()
        }
        ScalarType::Int => signed.map(f64::from).into(),
        ScalarType::Uint => unsigned.map(f64::from).into(),
        ScalarType::Bool => vec![0.0, 1.0],
    }
}

/// Returns a program whose last register is `op` of three parameters, and every combination of edge values for it.
fn create_operation_case(op: MathOp, operand_type: ScalarType) -> TestCase {
    let [a, b, c, result] = [0, 1, 2, 3].map(Register::from_index);
    let instructions = vec![
        Instruction::Parameter { destination: a, index: 0 },
        Instruction::Parameter { destination: b, index: 1 },
        Instruction::Parameter { destination: c, index: 2 },
        Instruction::Math { destination: result, op, operand_type, operands: [a, b, c] },
    ];
    let values = list_edge_values(operand_type);
    let second_values = if op.get_operand_count() > 1 { &values[..] } else { &[0.0] };
    let mut parameter_lists = Vec::new();
    for &first in &values {
        for &second in second_values {
            parameter_lists.push(vec![first, second, 9.0]);
        }
    }
    TestCase { program: Program { initial_registers: Registers(vec![0.0; 4]), instructions }, parameter_lists }
}

fn is_same_result(op: MathOp, actual: f64, expected: f64) -> bool {
    use MathOp::*;
    if actual.to_bits() == expected.to_bits() || (actual.is_nan() && expected.is_nan()) {
        return true;
    }
    match op {
        // Rust does not specify which of 0 and -0 is the lesser.
        Min | Max => actual == expected,
        Exp | Exp2 | Log | Log2 | Pow | Sin | Cos | FastSin | FastCos | Tan | Asin | Acos | Atan | Atan2 => {
            (actual / expected - 1.0).abs() < TRANSCENDENTAL_TOLERANCE
        }
        _ => false,
    }
}

#[test]
fn every_operation_matches_the_evaluator_on_edge_values() {
    let types = [ScalarType::Float, ScalarType::Int, ScalarType::Uint, ScalarType::Bool];
    let signatures: Vec<_> = MathOp::ALL.into_iter().flat_map(|op| types.map(|ty| (op, ty))).collect();
    let cases: Vec<TestCase> = signatures.iter().map(|&(op, ty)| create_operation_case(op, ty)).collect();
    let get_result = |outcome: Outcome| *outcome.unwrap().0.last().unwrap();

    for ((&(op, ty), case), outcomes) in signatures.iter().zip(&cases).zip(run_in_node(&cases)) {
        for (operands, outcome) in case.parameter_lists.iter().zip(outcomes) {
            let actual = get_result(outcome);
            let expected = get_result(run_in_rust(&case.program, operands));
            assert!(is_same_result(op, actual, expected), "{op:?} of {ty} {operands:?}: {actual:?}, not {expected:?}");
        }
    }
}

/// Returns `while counter < bound { body; counter += one }`, which starts by copying `zero` to `counter`.
fn create_counting_loop(
    [zero, one]: [Register; 2],
    [counter, bound, condition]: [Register; 3],
    mut body: Vec<Instruction>,
) -> Vec<Instruction> {
    let create_math = |destination, op, operand| Instruction::Math {
        destination,
        op,
        operand_type: ScalarType::Float,
        operands: [counter, operand, operand],
    };
    body.push(create_math(counter, MathOp::Add, one));
    vec![
        Instruction::Copy { destination: counter, source: zero },
        Instruction::Loop { header: vec![create_math(condition, MathOp::Less, bound)], condition, body },
    ]
}

#[test]
fn nested_loops_share_the_iteration_limit_of_the_evaluator() {
    let [zero, one, outer_bound, inner_bound, outer_counter, inner_counter, condition] =
        std::array::from_fn(Register::from_index);
    let inner_loop = create_counting_loop([zero, one], [inner_counter, inner_bound, condition], Vec::new());
    let mut instructions = vec![
        Instruction::Parameter { destination: outer_bound, index: 0 },
        Instruction::Parameter { destination: inner_bound, index: 1 },
    ];
    instructions.extend(create_counting_loop([zero, one], [outer_counter, outer_bound, condition], inner_loop));
    let program = Program { initial_registers: Registers(vec![0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0]), instructions };

    // Each outer iteration counts once, besides its inner ones.
    let limit = f64::from(MAX_FRAME_ITERATION_COUNT);
    let parameter_lists = vec![vec![0.0, 5.0], vec![3.0, 4.5], vec![1.0, limit - 1.0], vec![1.0, limit]];
    let expected: Vec<Outcome> = parameter_lists.iter().map(|parameters| run_in_rust(&program, parameters)).collect();
    assert_eq!(expected.iter().map(Result::is_ok).collect::<Vec<_>>(), [true, true, true, false]);
    assert_eq!(run_in_node(&[TestCase { program, parameter_lists }]), [expected]);
}
