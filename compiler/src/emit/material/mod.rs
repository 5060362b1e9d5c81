//! The shader functions of a one-pass graph, for another engine's material to call.
//!
//! A material has no per-frame program, so its functions also compute the per-frame values, and parameters become
//! uniforms of the engine. The functions read textures only through calls that `export::material` defines, which lets
//! each [`ExportTarget`] adapt them to its own textures.

mod checks;
mod functions;
mod identifier;
mod inputs;
mod mip_levels;
mod target;
mod types;

use self::functions::FunctionPrinter;
use self::inputs::MaterialInputs;
pub(crate) use self::target::{Capabilities, ExportTarget, FrameExpressions, MeshSupport};
pub(crate) use self::types::{Material, Mesh, Texture, TextureIndex, Uniform, ViewIndex};
use crate::graph::Graph;
use crate::ir::{Evaluator, NodeError, ValueId, ValueSet};
use crate::link::LinkedGraph;
use crate::lower::{LoweredGraph, substitute};
use crate::schedule::PassDescriptor;

/// Prints `passes` as a material for `target`. It fails if there are several, or if `target` lacks a capability.
pub(crate) fn emit_material(
    lowered: &mut LoweredGraph,
    linked: &LinkedGraph,
    passes: &[PassDescriptor],
    target: &dyn ExportTarget,
) -> Result<Material, NodeError> {
    let graph = linked.get_root_graph();
    let pass = checks::find_only_pass(&lowered.ir, passes)?;
    checks::check_meshes(&lowered.ir, pass, target)?;
    let (mesh_styles, view_projection) = match pass.find_scene(&lowered.ir) {
        Some(scene) => (scene.meshes.clone(), scene.view_projection.clone()),
        None => (Vec::new(), Vec::new()),
    };
    let view_projection = evaluate_matrix(lowered, graph, view_projection)?;

    let mut color = pass.color.to_vec();
    // In a scene, the effect's pixels are already the screen's.
    let derived_levels = if mesh_styles.is_empty() {
        mip_levels::unclamp_derived_levels(&mut lowered.ir, &mut color)
    } else {
        ValueSet::default()
    };

    let inputs = MaterialInputs::new(lowered, graph, target, derived_levels);
    let mut printer = FunctionPrinter::new(&lowered.ir, linked, target, inputs);
    let shade_function = printer.print_shade_function(&color)?;
    let mut meshes = Vec::new();
    for (index, (style, draw)) in mesh_styles.into_iter().zip(&pass.draws).enumerate() {
        meshes.push(printer.print_mesh(index, style, draw)?);
    }
    let (inputs, helpers) = printer.into_parts();
    checks::check_textures(&inputs.textures, target)?;

    Ok(Material {
        dialect: target.get_dialect(),
        color_space: graph.color_space,
        uniforms: inputs.uniforms,
        textures: inputs.textures,
        views: inputs.views,
        lookups: inputs.lookups,
        reads_time: inputs.reads_time,
        sample_count: inputs.sample_count,
        helpers,
        shade_function,
        is_opaque: matches!(pass.color[..], [_, _, _, alpha] if lowered.ir.get_constant(alpha) == Some(1.0)),
        meshes,
        view_projection,
    })
}

/// Returns the matrix of `elements` at the preview time of `graph`, if there are 16 and all are per-frame values.
fn evaluate_matrix(
    lowered: &mut LoweredGraph,
    graph: &Graph,
    mut elements: Vec<ValueId>,
) -> Result<Option<[f64; 16]>, NodeError> {
    substitute::substitute_positions(&mut lowered.ir, &mut elements)?;
    let Ok(elements) = <[ValueId; 16]>::try_from(elements) else { return Ok(None) };
    if !elements.iter().all(|&element| lowered.ir.is_per_frame(element)) {
        return Ok(None);
    }
    let mut evaluator = Evaluator::new(&lowered.ir, &elements);
    evaluator.run_program(&lowered.slots.values, graph.preview.get_time(), [0.0; 2]);
    Ok(Some(elements.map(|element| evaluator.get_value(element))))
}
