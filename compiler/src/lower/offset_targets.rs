//! Finds the node outputs that finite differences are taken with respect to.
//!
//! A node that calls the `moved` intrinsic evaluates an input again, with the wire into its offset input shifted. Each
//! component of that wire's source is wrapped in an `Op::OffsetTarget`, to which `Op::ApplyOffset` can then add.

use rustc_hash::FxHashMap;

use super::wire_value::{WireValue, parse_swizzle};
use crate::ir::{Ir, NodeId, OffsetTargetId};
use crate::link::{InputSource, LinkedGraph, NodeKind, NodeOutput, Section};

/// Each output reserves one target for each component of the widest type.
const TARGETS_PER_OUTPUT: usize = 4;

/// The source of the wire into a node's offset input.
pub(super) struct OffsetSource {
    pub output: NodeOutput,
    /// The components of `output` that arrive as x and y, after all swizzles.
    components: [usize; 2],
}

/// The offset targets of all outputs that are an [`OffsetSource`].
pub(super) struct OffsetTargets {
    /// The index of the target of each output's first component.
    first_targets: FxHashMap<NodeOutput, usize>,
}

impl OffsetTargets {
    pub fn new(linked: &LinkedGraph) -> Self {
        let mut first_targets = FxHashMap::default();
        for source in linked.order.iter().filter_map(|&node| find_offset_source(linked, node)) {
            let next_target = TARGETS_PER_OUTPUT * first_targets.len();
            first_targets.entry(source.output).or_insert(next_target);
        }
        Self { first_targets }
    }

    /// Wraps the components of those `outputs` of `node` that have targets.
    pub fn mark_outputs(&self, ir: &mut Ir, node: NodeId, outputs: &mut [WireValue]) {
        for (index, value) in outputs.iter_mut().enumerate() {
            if let Some(&first_target) = self.first_targets.get(&NodeOutput { node, index })
                && value.ty.is_numeric()
            {
                for (target, component) in (first_target..).zip(&mut value.components) {
                    *component = ir.build_offset_target(OffsetTargetId::from_index(target), *component);
                }
            }
        }
    }

    /// Returns the targets for x and y of `source`, whose output has `width` components. A scalar is both x and y.
    pub fn get_targets(&self, source: &OffsetSource, width: usize) -> [OffsetTargetId; 2] {
        let first_target = self.first_targets[&source.output];
        let last_component = width.saturating_sub(1);
        source.components.map(|component| OffsetTargetId::from_index(first_target + component.min(last_component)))
    }
}

/// Follows the wire into the offset input of `node` through passthrough nodes.
///
/// Returns `None` if there is no such input, or it is a literal, a parameter or a default. `moved` then shifts the uv.
pub(super) fn find_offset_source(linked: &LinkedGraph, node: NodeId) -> Option<OffsetSource> {
    let NodeKind::Function(definition) = &linked.nodes[node].kind else { return None };
    let mut source = &linked.nodes[node].inputs[definition.offset_input?];
    let mut components = [0, 1];
    while let InputSource::Wire { output, swizzle } = source {
        if let Some(swizzle) = swizzle {
            let selected: Vec<usize> = parse_swizzle(swizzle).collect();
            components = components.map(|component| selected[component.min(selected.len() - 1)]);
        }
        let predecessor = &linked.nodes[output.node];
        match predecessor.kind {
            NodeKind::Passthrough(_) => source = predecessor.inputs.first()?,
            NodeKind::Param(_) => return None,
            _ if predecessor.location.section == Section::Implicit => return None,
            _ => return Some(OffsetSource { output: *output, components }),
        }
    }
    None
}
