//! Rejects graphs that no GPU pass can compute. These are the user's errors; `verify` finds the compiler's own.

use super::arena::Ir;
use super::dependencies::Dependencies;
use super::error::NodeError;
use super::ids::ValueId;
use super::op::Op;
use super::roots::Roots;
use crate::diagnostic::{Diagnostic, DiagnosticCode};

/// Checks the `live` values of `roots`, after positions have been substituted.
pub(crate) fn check_pass_constraints(ir: &Ir, live: &[ValueId], roots: &Roots) -> Result<(), NodeError> {
    for &id in live {
        match ir[id].op {
            Op::Intermediate(_) | Op::Scene(_) => check_render_target(ir, id)?,
            Op::Variable(_) if !ir.is_pixel_coordinate(id) => {
                let message = "it depends on position, but it controls the transform of a mesh or a camera";
                let diagnostic = Diagnostic::new(DiagnosticCode::NotConstant, message);
                return Err(ir.create_error(id, diagnostic.with_help("use per-frame values there")));
            }
            _ => {}
        }
    }
    match roots.iter().find(|&root| reads_attributes(ir, root)) {
        Some(root) => Err(create_attribute_error(ir, root)),
        None => Ok(()),
    }
}

fn check_render_target(ir: &Ir, target: ValueId) -> Result<(), NodeError> {
    if ir.is_in_loop(target) {
        let message = "an intermediate image cannot be recomputed in each iteration of a loop";
        let help = "give the loop a constant iteration count";
        return Err(create_unsupported_error(ir, target, message, help));
    }
    if let Some(image) = ir.match_image(target)
        && image.size.iter().chain(&image.channels).any(|&operand| reads_attributes(ir, operand))
    {
        return Err(create_attribute_error(ir, target));
    }
    let Some(scene) = ir.match_scene(target) else { return Ok(()) };
    let positions: Vec<ValueId> = scene.draws.iter().flat_map(|draw| draw.clip_position).collect();
    for id in ir.collect_pass_values(&positions) {
        let reported_value = match ir[id].op {
            Op::Derivative(_) => id,
            // All nodes share the pixel coordinates, so their node is arbitrary.
            _ if ir.is_pixel_coordinate(id) => target,
            _ => continue,
        };
        let message = "it needs screen pixels, but it moves vertices, which are computed before pixels";
        let help = "use finite differences, or wire it to the surface";
        return Err(create_unsupported_error(ir, reported_value, message, help));
    }
    Ok(())
}

fn reads_attributes(ir: &Ir, id: ValueId) -> bool {
    ir[id].dependencies.contains(Dependencies::ATTRIBUTE)
}

fn create_attribute_error(ir: &Ir, id: ValueId) -> NodeError {
    create_unsupported_error(ir, id, "it reads a mesh's vertices, but no mesh is being drawn", "use `mesh_surface`")
}

fn create_unsupported_error(ir: &Ir, id: ValueId, message: &str, help: &str) -> NodeError {
    ir.create_error(id, Diagnostic::new(DiagnosticCode::UnsupportedFeature, message).with_help(help))
}
