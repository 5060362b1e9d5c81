//! The operand count, operand types and result type that each opcode requires.

use effuse_plan::MathOp;

use super::{Violation, check_condition};
use crate::ir::arena::Ir;
use crate::ir::ids::ValueId;
use crate::ir::op::Op;
use crate::ir::operands::{BindOperands, ExtractOperands, HintOperands, LoopOperands, OffsetOperands};
use crate::ir::value_type::ValueType::{self, Bool, Float, Int, Texture, Tuple, Uint};

const WRONG_OPERAND_COUNT: &str = "it has the wrong number of operands";

pub(super) fn check_operand_types(ir: &Ir, id: ValueId) -> Result<(), Violation> {
    let result_type = infer_result_type(ir, id)?;
    check_type(ir, id, "result", result_type)
}

/// Checks the type of `id`. `role` names it in the message.
pub(super) fn check_type(ir: &Ir, id: ValueId, role: &str, expected_type: ValueType) -> Result<(), Violation> {
    let actual_type = ir[id].ty;
    if actual_type == expected_type {
        return Ok(());
    }
    Err(format!("{role} %{id} has the type {}, expected {}", actual_type.get_name(), expected_type.get_name()))
}

fn check_types(ir: &Ir, values: &[ValueId], role: &str, expected_type: ValueType) -> Result<(), Violation> {
    values.iter().try_for_each(|&id| check_type(ir, id, role, expected_type))
}

/// Checks that `operands` have exactly `expected_types`.
fn check_signature(ir: &Ir, operands: &[ValueId], expected_types: &[ValueType]) -> Result<(), Violation> {
    check_condition(operands.len() == expected_types.len(), WRONG_OPERAND_COUNT)?;
    operands.iter().zip(expected_types).try_for_each(|(&operand, &ty)| check_type(ir, operand, "operand", ty))
}

/// Checks the operands of `id`, and returns the type that its result must have.
fn infer_result_type(ir: &Ir, id: ValueId) -> Result<ValueType, Violation> {
    let op = ir[id].op;
    let operands = &ir[id].operands[..];
    let has_signature = |operand_types: &[ValueType], result_type: ValueType| {
        check_signature(ir, operands, operand_types).map(|()| result_type)
    };
    match op {
        Op::Const(_) | Op::Param(_) | Op::LoopVariable(..) => has_signature(&[], ir.get_scalar_type(id).into()),
        Op::MissingInput | Op::Frame(_) | Op::Variable(_) | Op::Attribute(_) => has_signature(&[], Float),
        Op::Math(math_op) => infer_math_type(ir, math_op, operands),
        Op::Extract(_) => infer_extract_type(ir, ir.match_extract(id).ok_or(WRONG_OPERAND_COUNT)?),
        Op::Bind(_) => {
            let bind = BindOperands::decode(op, operands).ok_or(WRONG_OPERAND_COUNT)?;
            check_types(ir, bind.values, "bound value", Float).map(|()| ir[bind.body].ty)
        }
        Op::ApplyOffset(_) => {
            let OffsetOperands { body, offset, .. } =
                OffsetOperands::decode(op, operands).ok_or(WRONG_OPERAND_COUNT)?;
            check_types(ir, &[body, offset], "operand", Float).map(|()| Float)
        }
        Op::OffsetTarget(_) | Op::Derivative(_) => has_signature(&[Float], Float),
        Op::Hint(_) => match ir.match_hint(id).ok_or(WRONG_OPERAND_COUNT)? {
            HintOperands::FetchBilinear { .. } => has_signature(&[Texture, Float, Float], Float),
            _ => check_types(ir, operands, "operand", Float).map(|()| Float),
        },
        Op::Loop { .. } => check_loop(ir, &ir.match_loop(id).ok_or(WRONG_OPERAND_COUNT)?).map(|()| Tuple),
        Op::Image(image) => {
            check_condition(ir.images.get(image).is_some(), "it refers to an image that does not exist")?;
            has_signature(&[], Texture)
        }
        Op::Intermediate(_) | Op::PackedIntermediate { .. } | Op::HoistedTexture { .. } => {
            check_condition(ir.match_image(id).is_some(), WRONG_OPERAND_COUNT)?;
            check_types(ir, operands, "operand", Float).map(|()| Texture)
        }
        Op::Scene(_) => check_scene(ir, id).map(|()| Texture),
        Op::PreviousFrame(_) => has_signature(&[Float, Float], Texture),
        Op::Mesh(_) | Op::MeshList => Err("a mesh is live outside a scene".into()),
        Op::Fetch | Op::FetchBilinear | Op::LoadTexel | Op::LoadBuffer | Op::Sample { .. } => {
            check_texture_read(ir, id).map(|()| Tuple)
        }
    }
}

fn infer_math_type(ir: &Ir, op: MathOp, operands: &[ValueId]) -> Result<ValueType, Violation> {
    check_condition(operands.len() == op.get_operand_count(), WRONG_OPERAND_COUNT)?;
    let operand_type = ValueType::from(ir.get_operand_type(op, operands));
    let expected_types = match op {
        MathOp::Select => &[Bool, operand_type, operand_type][..],
        MathOp::ShiftLeft | MathOp::ShiftRight | MathOp::Barrier => &[operand_type, Uint],
        _ => &[operand_type; 2][..operands.len()],
    };
    check_signature(ir, operands, expected_types)?;
    if !is_defined_for_type(op, operand_type) {
        return Err(format!("it is not defined for the type {}", operand_type.get_name()));
    }
    Ok(ir.get_result_type(op, operands))
}

pub(in crate::ir) fn is_defined_for_type(op: MathOp, ty: ValueType) -> bool {
    use MathOp::*;
    match op {
        Select | Equal | Convert(_) => true,
        And | Or | Not => ty != Float,
        Xor | ShiftLeft | ShiftRight | CountOnes | ReverseBits | LeadingBit => matches!(ty, Int | Uint),
        Neg => matches!(ty, Float | Int),
        Add | Sub | Mul | Div | Rem | Min | Max | Abs | Sign | Less | LessEqual | Bitcast(_) => ty != Bool,
        _ => ty == Float,
    }
}

fn infer_extract_type(ir: &Ir, ExtractOperands { tuple, index }: ExtractOperands) -> Result<ValueType, Violation> {
    check_type(ir, tuple, "operand", Tuple)?;
    let element_type = match ir.match_loop(tuple) {
        Some(operands) => operands.results.get(index).map(|&result| ir[result].ty),
        None => {
            let image = ir.find_read_texture(tuple).and_then(|texture| ir.match_image(texture));
            (index < image.map_or(4, |image| image.channels.len())).then_some(Float)
        }
    };
    element_type.ok_or_else(|| format!("its tuple has no element {index}"))
}

fn check_loop(ir: &Ir, operands: &LoopOperands) -> Result<(), Violation> {
    check_type(ir, operands.condition, "condition", Bool)?;
    for (&initial_value, &next_value) in operands.initial_values.iter().zip(operands.next_values) {
        check_type(ir, next_value, "next value", ir[initial_value].ty)?;
    }
    let is_scalar = |&id: &ValueId| ir[id].ty.is_scalar();
    check_condition(
        operands.initial_values.iter().chain(operands.results).all(is_scalar),
        "a loop can only carry scalars",
    )
}

fn check_scene(ir: &Ir, id: ValueId) -> Result<(), Violation> {
    let scene = ir.match_scene(id).ok_or(WRONG_OPERAND_COUNT)?;
    let mesh_count = ir.scenes.get(scene.scene).map(|descriptor| descriptor.meshes.len());
    check_condition(mesh_count == Some(scene.draws.len()), "its draws do not match its descriptor")?;
    check_types(ir, &ir[id].operands, "operand", Float)
}

fn check_texture_read(ir: &Ir, id: ValueId) -> Result<(), Violation> {
    let op = ir[id].op;
    let texture = ir.find_read_texture(id).ok_or(WRONG_OPERAND_COUNT)?;
    match op {
        Op::Fetch | Op::FetchBilinear => check_signature(ir, &ir[id].operands, &[Texture, Float, Float])?,
        Op::LoadTexel => check_signature(ir, &ir[id].operands, &[Texture, Int, Int])?,
        Op::LoadBuffer => check_signature(ir, &ir[id].operands, &[Texture, Int])?,
        _ => check_sample(ir, id)?,
    }
    let is_readable = match ir[texture].op {
        Op::Intermediate(_) => op.is_fetch(),
        Op::HoistedTexture { is_buffer: true, .. } => op == Op::LoadBuffer,
        Op::Scene(_) | Op::PreviousFrame(_) => op != Op::LoadBuffer,
        // Packing turns a fetch into loads or a sample.
        Op::Image(_) | Op::PackedIntermediate { .. } | Op::HoistedTexture { .. } => {
            matches!(op, Op::LoadTexel | Op::Sample { .. })
        }
        _ => false,
    };
    check_condition(is_readable, "it cannot read this kind of texture")
}

fn check_sample(ir: &Ir, id: ValueId) -> Result<(), Violation> {
    let sample = ir.match_sample(id).ok_or(WRONG_OPERAND_COUNT)?;
    check_types(ir, &sample.uv, "coordinate", Float)?;
    check_types(ir, sample.level.as_slice(), "mip level", Float)?;
    check_types(ir, sample.is_magnified.as_slice(), "magnification test", Bool)?;
    check_condition(
        sample.is_magnified.is_none_or(|test| ir.is_per_frame(test)),
        "its magnification test is not per-frame",
    )
}
