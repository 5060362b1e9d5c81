//! The JavaScript expression of each operation, case for case as in [`MathOp::evaluate`].
//!
//! Every value is a JavaScript number. An integer is wrapped to 32 bits after each operation, and a boolean is 0 or 1.

use effuse_plan::{MathOp, ScalarType};

/// Returns the expression that applies `op` to the variables `a`, `b` and `c`, which have `operand_type`.
pub(super) fn format_operation(op: MathOp, operand_type: ScalarType, [a, b, c]: &[String; 3]) -> String {
    match (op, operand_type) {
        (MathOp::Select, _) => format!("{a} !== 0 ? {b} : {c}"),
        (MathOp::Less, _) => format!("Number({a} < {b})"),
        (MathOp::LessEqual, _) => format!("Number({a} <= {b})"),
        (MathOp::Equal, _) => format!("Number({a} === {b})"),
        (MathOp::Min, _) => format!("selectMin({a}, {b})"),
        (MathOp::Max, _) => format!("selectMax({a}, {b})"),
        // `Math.sign` would keep NaN and -0.
        (MathOp::Sign, _) => format!("Number({a} > 0) - Number({a} < 0)"),
        (MathOp::Not, ScalarType::Bool) => format!("1 - {a}"),
        (MathOp::Convert(ScalarType::Bool), _) => format!("Number({a} !== 0)"),
        (MathOp::Convert(ScalarType::Int), ScalarType::Float) => format!("saturateToInt({a})"),
        (MathOp::Convert(ScalarType::Uint), ScalarType::Float) => format!("saturateToUint({a})"),
        (MathOp::Convert(ScalarType::Float), ScalarType::Float) => a.clone(),
        (MathOp::Convert(ScalarType::Float) | MathOp::RoundToF32, _) => format!("Math.fround({a})"),
        (MathOp::Bitcast(result_type), ScalarType::Float) => decode_bits(result_type, &format!("encodeFloat({a})")),
        (MathOp::Convert(result_type) | MathOp::Bitcast(result_type), _) => decode_bits(result_type, a),
        (_, ScalarType::Float) => format_float_operation(op, a, b),
        _ => decode_bits(operand_type, &format_integer_operation(op, operand_type, a, b)),
    }
}

fn format_float_operation(op: MathOp, a: &str, b: &str) -> String {
    match op {
        MathOp::Add => format!("{a} + {b}"),
        MathOp::Sub => format!("{a} - {b}"),
        MathOp::Mul => format!("{a} * {b}"),
        MathOp::Div => format!("{a} / {b}"),
        MathOp::Rem => format!("{a} % {b}"),
        MathOp::Neg => format!("-{a}"),
        MathOp::Abs => format!("Math.abs({a})"),
        MathOp::Floor => format!("Math.floor({a})"),
        MathOp::Ceil => format!("Math.ceil({a})"),
        MathOp::Round => format!("roundTiesEven({a})"),
        MathOp::Trunc => format!("Math.trunc({a})"),
        MathOp::Fract => format!("{a} - Math.floor({a})"),
        MathOp::Sqrt => format!("Math.sqrt({a})"),
        MathOp::InverseSqrt => format!("1 / Math.sqrt({a})"),
        MathOp::Exp => format!("Math.exp({a})"),
        MathOp::Exp2 => format!("2 ** {a}"),
        MathOp::Log => format!("Math.log({a})"),
        MathOp::Log2 => format!("Math.log2({a})"),
        MathOp::Pow => format!("raiseToPower({a}, {b})"),
        MathOp::Sin | MathOp::FastSin => format!("Math.sin({a})"),
        MathOp::Cos | MathOp::FastCos => format!("Math.cos({a})"),
        MathOp::Tan => format!("Math.tan({a})"),
        MathOp::Asin => format!("Math.asin({a})"),
        MathOp::Acos => format!("Math.acos({a})"),
        MathOp::Atan => format!("Math.atan({a})"),
        MathOp::Atan2 => format!("Math.atan2({a}, {b})"),
        MathOp::NanToZero => format!("Number.isNaN({a}) ? 0 : {a}"),
        // A barrier, or an operation that floats do not have.
        _ => a.into(),
    }
}

/// Returns an expression whose integer part has the result in its low 32 bits.
fn format_integer_operation(op: MathOp, operand_type: ScalarType, a: &str, b: &str) -> String {
    match op {
        MathOp::Add => format!("{a} + {b}"),
        MathOp::Sub => format!("{a} - {b}"),
        // The product of two 32-bit integers is not exact as a number.
        MathOp::Mul => format!("Math.imul({a}, {b})"),
        MathOp::Div => format!("{b} === 0 ? {a} : {a} / {b}"),
        MathOp::Rem => format!("{b} === 0 ? 0 : {a} % {b}"),
        MathOp::Neg => format!("-{a}"),
        MathOp::Abs => format!("Math.abs({a})"),
        MathOp::And => format!("{a} & {b}"),
        MathOp::Or => format!("{a} | {b}"),
        MathOp::Xor => format!("{a} ^ {b}"),
        MathOp::Not => format!("~{a}"),
        MathOp::ShiftLeft => format!("{a} << {b}"),
        MathOp::ShiftRight if operand_type == ScalarType::Int => format!("{a} >> {b}"),
        MathOp::ShiftRight => format!("{a} >>> {b}"),
        MathOp::CountOnes => format!("countOnes({a})"),
        MathOp::ReverseBits => format!("reverseBits({a})"),
        MathOp::LeadingBit => format!("31 - Math.clz32({a} < 0 ? ~{a} : {a})"),
        // An operation that integers do not have.
        _ => a.into(),
    }
}

/// Returns the expression that interprets the low 32 bits of the expression `bits` as a value of `ty`.
fn decode_bits(ty: ScalarType, bits: &str) -> String {
    match ty {
        ScalarType::Float => format!("decodeFloat({bits})"),
        ScalarType::Int => format!("({bits}) | 0"),
        ScalarType::Uint | ScalarType::Bool => format!("({bits}) >>> 0"),
    }
}
