//! The transforms from a lowered graph to a plan or a material, in order.
//!
//! Each transform is followed by a checkpoint, which verifies the IR in debug builds and records it for [`dump_ir`].

mod checkpoints;
mod lowering;

use self::checkpoints::Checkpoints;
pub use self::checkpoints::IrSnapshot;
pub(crate) use self::lowering::Lowering;
use crate::analysis::cost::CostModel;
use crate::compilation::Compilation;
#[cfg(feature = "export")]
use crate::emit::material::{ExportTarget, Material};
use crate::error::Result;
use crate::graph::Graph;
use crate::ir::verify::IrForm;
use crate::ir::{NodeError, Roots, create_operation_limit_error};
use crate::library::Library;
use crate::link::LinkedGraph;
use crate::lower::{LoweredGraph, derivative_hints, loop_derivatives, substitute, time_steps};
use crate::options::{Options, Transform};
use crate::schedule::Schedule;
use crate::{emit, optimize, schedule};

/// Applies the transforms that rewrite the whole graph, and returns its roots.
fn transform_graph(
    lowered: &mut LoweredGraph,
    options: &Options,
    checkpoints: &mut Checkpoints,
) -> Result<Roots, NodeError> {
    let ir = &mut lowered.ir;
    let params = &lowered.slots.values;
    let device = &options.advanced.device;
    let costs = if options.is_material() { CostModel::for_material() } else { CostModel::for_device(device) };
    let Some(output) = lowered.output.filter(|_| !ir.is_over_limit()) else {
        return Err(NodeError::new(ir.current_node, create_operation_limit_error()));
    };
    let mut roots = Roots::new(ir, output, &lowered.feedback);
    checkpoints.check_graph("lower", ir, &roots)?;

    roots.update_values(|values| substitute::substitute_positions(ir, values))?;
    checkpoints.require_form(IrForm::Substituted).check_graph("substitute", ir, &roots)?;

    derivative_hints::resolve_derivative_hints(ir, &mut roots, options.advanced.output_mode)?;
    checkpoints.require_form(IrForm::HintsResolved).check_graph("derivative_hints", ir, &roots)?;

    loop_derivatives::resolve_loop_derivatives(ir, &mut roots, options.advanced.output_mode)?;
    checkpoints.require_form(IrForm::LoopDerivativesResolved).check_graph("loop_derivatives", ir, &roots)?;

    // A material has no CPU program, and its time is an f32.
    if !options.is_material() {
        time_steps::snap_thresholds(ir, &mut roots);
        checkpoints.check_graph("time_steps", ir, &roots)?;
    }
    // Before arithmetic, whose merged constants would round the time before it is reduced.
    if options.is_enabled(Transform::RangeReduction) {
        optimize::graph::reduce_ranges(ir, &mut roots, params);
        checkpoints.check_graph(Transform::RangeReduction.as_str(), ir, &roots)?;
    }
    // Before any transform that could move a hash to the CPU. A material is one shader, with no other to agree with.
    if !options.is_material() {
        optimize::graph::insert_hash_barriers(ir, &mut roots, params);
        checkpoints.check_graph("barriers", ir, &roots)?;
    }
    // Before recomputation, which cannot move a value that depends on its pixel quad.
    if options.is_enabled(Transform::AnalyticDerivatives) {
        optimize::graph::compute_analytic_derivatives(ir, &mut roots);
        checkpoints.check_graph(Transform::AnalyticDerivatives.as_str(), ir, &roots)?;
    }
    if options.is_enabled(Transform::Recompute) && roots.has_texture_reads(ir) {
        optimize::graph::recompute_intermediates(ir, &mut roots, costs)?;
        checkpoints.check_graph(Transform::Recompute.as_str(), ir, &roots)?;
    }
    if options.is_enabled(Transform::Reuse) && roots.has_texture_reads(ir) {
        optimize::graph::reuse_stored_values(ir, &mut roots, costs);
        checkpoints.check_graph(Transform::Reuse.as_str(), ir, &roots)?;
    }
    if options.is_enabled(Transform::Arithmetic) {
        optimize::graph::simplify_arithmetic(ir, &mut roots, params, costs);
        checkpoints.check_graph(Transform::Arithmetic.as_str(), ir, &roots)?;
    }

    if roots.has_texture_reads(ir) {
        schedule::split_passes(ir, &mut roots, device)?;
        checkpoints.check_graph("split", ir, &roots)?;

        schedule::pack_intermediates(ir, &mut roots, options)?;
        checkpoints.require_form(IrForm::Packed).check_graph("pack", ir, &roots)?;
    }
    Ok(roots)
}

/// Applies all transforms, and returns the passes with their textures.
fn build_schedule(
    lowered: &mut LoweredGraph,
    options: &Options,
    checkpoints: &mut Checkpoints,
) -> Result<Schedule, NodeError> {
    let roots = transform_graph(lowered, options, checkpoints)?;
    let ir = &mut lowered.ir;

    let passes = schedule::collect_passes(ir, &roots)?;
    let passes = optimize::hoist::optimize_passes(ir, passes, options, &lowered.slots.values)?;
    checkpoints.check_passes("hoist", ir, &passes)?;

    let schedule = schedule::schedule_passes(ir, &roots, passes, options)?;
    checkpoints.record_schedule("schedule", ir, &schedule);
    Ok(schedule)
}

/// Compiles a graph that was linked and lowered without errors.
pub(crate) fn build_plan(
    linked: &LinkedGraph,
    mut lowered: LoweredGraph,
    options: &Options,
) -> Result<Compilation, NodeError> {
    let schedule = build_schedule(&mut lowered, options, &mut Checkpoints::new())?;
    let mut compilation = emit::emit_plan(&lowered.ir, linked, &schedule, lowered.slots)?;
    compilation.plan.has_float_hash |= lowered.has_classic_hash;
    Ok(compilation)
}

/// Compiles `graph` to the functions of one material in another engine.
#[cfg(feature = "export")]
pub(crate) fn build_material(graph: &Graph, options: &Options, target: &dyn ExportTarget) -> Result<Material> {
    let mut library = Library::new(&options.advanced.catalog);
    Lowering::new(graph, options, &mut library).build_with(|linked, mut lowered| {
        let roots = transform_graph(&mut lowered, options, &mut Checkpoints::new())?;
        let passes = schedule::collect_passes(&mut lowered.ir, &roots)?;
        emit::material::emit_material(&mut lowered, linked, &passes, target)
    })
}

/// Compiles `graph`, and returns its IR after each transform that runs. The last snapshot holds the scheduled passes.
///
/// The text is for people and for snapshot tests. Its format may change in any release.
pub fn dump_ir(graph: &Graph, options: &Options) -> Result<Vec<IrSnapshot>> {
    let mut library = Library::new(&options.advanced.catalog);
    Lowering::new(graph, options, &mut library).build_with(|linked, mut lowered| {
        let format_node_path = |node| linked.format_node_path(node);
        let mut checkpoints = Checkpoints::with_snapshots(&format_node_path);
        build_schedule(&mut lowered, options, &mut checkpoints)?;
        Ok(checkpoints.into_snapshots())
    })
}
