//! Shader code for a scene: choosing one of its meshes, and discarding the faces that the engine cannot cull.
//!
//! In Godot and Unity one shader serves all meshes, and a uniform, the selector, says which mesh a material draws.

use super::comments::describe_shape;
use crate::emit::material::{Material, Mesh};

/// The shader expressions that decide whether a fragment is drawn.
#[derive(Clone, Copy, Debug)]
pub(super) struct Facing<'a> {
    /// Whether the rasterizer sees the triangle's front.
    pub is_front: &'a str,
    /// The arguments of [`Mesh::is_mirrored`].
    pub mirror_arguments: &'a str,
    /// -1 in the pass of the back faces, 1 in the pass of the front faces, and 0 in a single pass.
    pub side: Option<&'a str>,
}

/// Returns the instructions for creating the materials of a scene.
pub(super) fn describe_usage(material: &Material, selector: &str) -> String {
    let mut usage = String::new();
    if let [mesh] = &material.meshes[..] {
        usage += &format!("Use it in a material on {}.\n", describe_shape(&mesh.style.shape));
    } else {
        usage += "Use it in a material for each of these meshes, and draw them in this order:\n";
        for (index, mesh) in material.meshes.iter().enumerate() {
            usage += &format!("  {selector} = {index}: {}.\n", describe_shape(&mesh.style.shape));
        }
    }
    usage + "The shader scales and positions the mesh. The camera and the background are your scene's.\n"
}

/// Returns the definitions of the functions of all meshes.
pub(super) fn format_mesh_functions(material: &Material) -> String {
    let mut functions = String::new();
    for mesh in &material.meshes {
        functions += &format!("{}\n{}\n", mesh.position.definition, mesh.format_fragment_functions());
    }
    functions
}

/// Returns the lines that run the statement from `format_statement` for the mesh whose index is in `selector`.
pub(super) fn format_mesh_switch(
    material: &Material,
    selector: &str,
    format_statement: impl Fn(&Mesh) -> String,
) -> String {
    if let [mesh] = &material.meshes[..] {
        return format!("    {};\n", format_statement(mesh));
    }
    let mut lines = String::new();
    for (index, mesh) in material.meshes.iter().enumerate() {
        lines += &format!("    if ({selector} == {index}) {{ {}; }}\n", format_statement(mesh));
    }
    lines
}

/// Returns whether the engine may cull the back faces of `mesh`.
pub(super) fn can_cull_mesh(mesh: &Mesh) -> bool {
    !mesh.style.is_two_sided && mesh.is_mirrored.is_none()
}

/// Returns whether `material` is a scene, and the engine may cull the back faces of all its meshes.
pub(super) fn can_cull_scene(material: &Material) -> bool {
    !material.meshes.is_empty() && material.meshes.iter().all(can_cull_mesh)
}

/// Returns whether any mesh must be drawn twice, back faces first.
pub(super) fn needs_two_passes(material: &Material) -> bool {
    material.meshes.iter().any(|mesh| mesh.style.draws_back_first)
}

/// Returns the condition under which to discard a fragment of `mesh`, if the engine culls nothing.
pub(super) fn format_discard_test(mesh: &Mesh, facing: Facing) -> Option<String> {
    let is_front = match &mesh.is_mirrored {
        Some(function) => {
            format!("({} == ({} == 0.0))", facing.is_front, function.format_call(facing.mirror_arguments))
        }
        None => facing.is_front.to_owned(),
    };
    match (mesh.style.is_two_sided, facing.side) {
        (true, None) => None,
        (false, None) => Some(format!("!{is_front}")),
        (true, Some(side)) if mesh.style.draws_back_first => {
            Some(format!("(({side} < 0.0) && {is_front}) || (({side} > 0.0) && !{is_front})"))
        }
        (true, Some(side)) => Some(format!("{side} < 0.0")),
        (false, Some(side)) => Some(format!("({side} < 0.0) || !{is_front}")),
    }
}

/// Like [`format_discard_test`], for a mesh with its own pipeline, in which the engine culls if [`can_cull_mesh`].
pub(super) fn format_discard_test_after_culling(mesh: &Mesh, facing: Facing) -> Option<String> {
    if can_cull_mesh(mesh) { None } else { format_discard_test(mesh, facing) }
}

/// Returns the lines that discard the hidden faces of the mesh in `selector`, unless [`can_cull_scene`].
pub(super) fn format_discard_statements(material: &Material, selector: &str, mut facing: Facing) -> String {
    let mut lines = String::new();
    if can_cull_scene(material) {
        return lines;
    }
    if !needs_two_passes(material) {
        facing.side = None;
    }
    for (index, mesh) in material.meshes.iter().enumerate() {
        let Some(test) = format_discard_test(mesh, facing) else { continue };
        if material.meshes.len() == 1 {
            lines += &format!("    if ({test}) {{ discard; }}\n");
        } else {
            lines += &format!("    if ({selector} == {index} && ({test})) {{ discard; }}\n");
        }
    }
    lines
}
