//! Rejects the graphs that a material, or a particular engine, cannot express.
//!
//! Each message completes "`<format>` cannot express this: ", and "it" is the node that the diagnostic names.

use super::target::{ExportTarget, MeshSupport};
use super::types::Texture;
use crate::assets::is_cube;
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::ir::{Ir, MeshStyle, NodeError, NodeId};
use crate::schedule::{PassDescriptor, PassKind};

/// Returns the output pass, if it is the only one of `passes`. Feedback is reported before any other extra pass.
pub(super) fn find_only_pass<'a>(ir: &Ir, passes: &'a [PassDescriptor]) -> Result<&'a PassDescriptor, NodeError> {
    let feedback_pass = passes.iter().find(|pass| pass.kind == PassKind::Feedback);
    let Some(pass) = feedback_pass.or(passes.first()) else {
        return Err(NodeError::from_internal(ir.current_node, "a material has no output pass"));
    };
    let message = match pass.kind {
        PassKind::Output => return Ok(pass),
        PassKind::Feedback => "it reads the previous frame, which a material cannot store",
        PassKind::Scene => "a scene needs a separate pass unless it is the output and its background is opaque",
        _ => "it needs a separate pass, and a material has only one",
    };
    Err(create_unsupported_error(get_target_node(ir, pass), message))
}

pub(super) fn check_meshes(ir: &Ir, pass: &PassDescriptor, target: &dyn ExportTarget) -> Result<(), NodeError> {
    let Some((first_style, other_styles)) = pass.find_scene(ir).and_then(|scene| scene.meshes.split_first()) else {
        return Ok(());
    };
    let has_same_depth_state = |style: &MeshStyle| {
        style.tests_depth == first_style.tests_depth && style.writes_depth == first_style.writes_depth
    };
    let message = match target.get_capabilities().mesh_support {
        MeshSupport::Any => return Ok(()),
        MeshSupport::SameDepthState if other_styles.iter().all(has_same_depth_state) => return Ok(()),
        MeshSupport::SameDepthState => {
            "its meshes differ in `depth_test` or `depth_write`, which one shader sets for all"
        }
        MeshSupport::None => "it draws meshes",
    };
    Err(create_unsupported_error(get_target_node(ir, pass), message))
}

pub(super) fn check_textures(textures: &[Texture], target: &dyn ExportTarget) -> Result<(), NodeError> {
    let capabilities = target.get_capabilities();
    let max_count = capabilities.max_texture_count;
    if let Some(texture) = textures.get(max_count) {
        let message = format!("it reads the image `{}`, which exceeds the limit of {max_count} images", texture.name);
        return Err(create_unsupported_error(texture.reader, &message));
    }
    let is_cube_table = |texture: &&Texture| texture.file.as_ref().is_some_and(|file| is_cube(&file.path));
    if !capabilities.supports_cube_tables
        && let Some(texture) = textures.iter().find(is_cube_table)
    {
        return Err(create_unsupported_error(texture.reader, "it reads a .cube table, which that engine cannot load"));
    }
    Ok(())
}

/// Returns the node whose intermediate or scene `pass` writes.
fn get_target_node(ir: &Ir, pass: &PassDescriptor) -> NodeId {
    pass.target.map_or(ir.current_node, |target| ir[target].node)
}

fn create_unsupported_error(node: NodeId, message: &str) -> NodeError {
    NodeError::new(node, Diagnostic::new(DiagnosticCode::UnsupportedByTarget, message))
}
