//! From a schedule to a plan.

use effuse_plan::{FORMAT_VERSION, Image, IndexVec, Plan, Texture};

use super::description::list_per_frame_nodes;
use super::pass::PassEmitter;
use crate::assets::AssetTable;
use crate::compilation::Compilation;
use crate::ir::{Dependencies, Ir, NodeError, ProgramBuilder};
use crate::link::LinkedGraph;
use crate::schedule::Schedule;
use crate::slots::SlotTable;

/// Emits every pass, and then the program that computes the registers which they have requested.
///
/// The caller fills in [`Plan::files`].
pub(crate) fn emit_plan(
    ir: &Ir,
    linked: &LinkedGraph,
    schedule: &Schedule,
    slots: SlotTable,
) -> Result<Compilation, NodeError> {
    let mut program = ProgramBuilder::new(ir);
    let mut assets = AssetTable::default();

    let mut images = IndexVec::new();
    for slot in &ir.images {
        let asset = slot.file.as_ref().map(|file| assets.intern_asset(file, None));
        images.push(Image { parameter: slot.param.clone(), asset, kind: slot.get_kind() });
    }
    let mut passes = IndexVec::new();
    for pass in &schedule.passes {
        passes
            .push(PassEmitter { ir, linked, schedule, pass, program: &mut program, assets: &mut assets }.emit_pass()?);
    }
    let mut textures = IndexVec::new();
    for texture in &schedule.textures {
        let size = texture.size.map(|dimension| program.request_register(dimension));
        textures.push(Texture { format: texture.format, size, lifetime: texture.lifetime });
    }

    let mut results = schedule.passes.iter().flat_map(|pass| pass.descriptor.collect_operands());
    let mut values = schedule.passes.iter().flat_map(|pass| &pass.values);
    let plan = Plan {
        format_version: FORMAT_VERSION,
        color_space: linked.get_root_graph().color_space,
        is_animated: results.any(|id| ir[id].dependencies.intersects(Dependencies::TIME)),
        has_float_hash: values.any(|&id| ir.is_float_hash(id)),
        parameters: slots.to_parameters(),
        program: program.build_program()?,
        per_frame_nodes: list_per_frame_nodes(ir, linked, &program.requested_values),
        assets: assets.describe_assets(),
        images,
        textures,
        passes,
        files: Vec::new(),
    };
    Ok(Compilation { plan, is_plan_trusted: true, assets, slots })
}
