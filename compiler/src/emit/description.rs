//! The parts of a plan that only people read: why each pass exists, and which nodes end up where.

use rustc_hash::FxHashSet;

use crate::ir::{Dependencies, Ir, Op, ValueId};
use crate::link::{LinkedGraph, Section};
use crate::schedule::{PassDescriptor, PassKind, ScheduledPass};

/// Returns why `pass` is a separate pass.
pub(super) fn describe_reason(ir: &Ir, linked: &LinkedGraph, pass: &PassDescriptor) -> String {
    if pass.is_fallback {
        return "fallback for the previous pass: runs when its lookup tables exceed their capacity or cost more than \
                they save"
            .into();
    }
    let node = pass.target.map(|target| linked.format_node_path(ir[target].node)).unwrap_or_default();
    match pass.kind {
        PassKind::Output if pass.target.is_some() => format!("`{node}` draws its meshes directly into the output"),
        PassKind::Output => "the output".into(),
        PassKind::Feedback => format!("`{node}` keeps it for the next frame"),
        PassKind::Scene => format!("`{node}` draws meshes, and other nodes read the image"),
        PassKind::ExplicitBuffer => format!("`{node}` requests a texture for it"),
        PassKind::FilterInput => format!("`{node}` reads it many times, and storing it is cheaper than recomputing it"),
        PassKind::TileClassification => "it classifies the tiles in which a later pass can take its fast path".into(),
        PassKind::TimeInvariant => "this work does not depend on the time".into(),
        PassKind::CellTable => "this work depends only on the cell of a grid, so it fills a table".into(),
        PassKind::AxisTable => "this work depends only on the row or the column, so it fills a table".into(),
        PassKind::TextureLimit => "the next pass would read more textures than the device allows".into(),
    }
}

/// Returns the nodes that have per-pixel work in `pass`, and the node whose texture it writes.
pub(super) fn list_pass_nodes(ir: &Ir, linked: &LinkedGraph, pass: &ScheduledPass) -> Vec<String> {
    let is_computed =
        |&id: &ValueId| !ir.is_per_frame(id) && !ir[id].op.is_texture() && !matches!(ir[id].op, Op::Variable(_));
    list_nodes(ir, linked, pass.values.iter().copied().filter(is_computed).chain(pass.descriptor.target))
}

/// Returns the nodes that have work in the program for `requested_values`, other than arithmetic on sizes alone.
pub(super) fn list_per_frame_nodes(ir: &Ir, linked: &LinkedGraph, requested_values: &[ValueId]) -> Vec<String> {
    let is_computed =
        |&id: &ValueId| matches!(ir[id].op, Op::Math(_) | Op::Loop { .. }) && ir[id].dependencies != Dependencies::SIZE;
    list_nodes(ir, linked, ir.collect_live_values(requested_values).into_iter().filter(is_computed))
}

/// Returns the path of each user's node that built one of `values`, in the order of their first values.
fn list_nodes(ir: &Ir, linked: &LinkedGraph, values: impl Iterator<Item = ValueId>) -> Vec<String> {
    let mut visited_nodes = FxHashSet::default();
    let mut paths = Vec::new();
    for node in values.map(|id| ir[id].node) {
        if visited_nodes.insert(node) && linked.nodes[node].location.section == Section::Nodes {
            paths.push(linked.format_node_path(node));
        }
    }
    paths
}
