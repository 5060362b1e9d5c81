//! Lowers `previous_frame` nodes. In a cycle, the output of such a node is needed before its input has a type.

use super::lowerer::{Attempt, FeedbackTypes, LoweredGraph, Lowerer};
use super::wire_value::WireValue;
use crate::diagnostic::Diagnostic;
use crate::graph::Type;
use crate::ir::{NodeId, Precision, Storage, ValueId, Variable, WRAP_MODES};
use crate::link::{InputSource, LinkedGraph, NodeKind};

/// The index of the `input` port of `previous_frame`.
const VALUE_INPUT: usize = 0;
/// The index of its `wrap` port.
const WRAP_INPUT: usize = 1;

/// The types that feedback can have, from the narrowest.
const WIDENING_ORDER: [Type; 5] = [Type::Float, Type::Vec2, Type::Vec3, Type::Vec4, Type::Color];
/// The maximum number of times that the graph is lowered again with wider types.
const MAX_RETRY_COUNT: usize = 12;

/// Calls `lower` with every cycle assumed to carry a float, and then with wider types until the assumptions hold.
///
/// Returns the last of the attempts that have the fewest diagnostics.
pub(super) fn infer_feedback_types(linked: &LinkedGraph, lower: impl Fn(&FeedbackTypes) -> Attempt) -> Attempt {
    let mut types = FeedbackTypes::default();
    for (id, node) in linked.nodes.iter_indexed() {
        if matches!(node.kind, NodeKind::PreviousFrame { closes_cycle: true, .. }) {
            types.insert(id, Type::Float);
        }
    }
    let mut best_attempt = lower(&types);
    let mut widened_types = widen_types(linked, &types, &best_attempt);
    for _ in 0..MAX_RETRY_COUNT {
        if widened_types == types {
            break;
        }
        types = widened_types;
        let attempt = lower(&types);
        widened_types = widen_types(linked, &types, &attempt);
        if attempt.diagnostics.len() <= best_attempt.diagnostics.len() {
            best_attempt = attempt;
        }
    }
    best_attempt
}

/// Returns the types to try after `attempt`, which assumed `types`.
fn widen_types(linked: &LinkedGraph, types: &FeedbackTypes, attempt: &Attempt) -> FeedbackTypes {
    let get_rank = |ty: Type| WIDENING_ORDER.iter().position(|&ranked| ranked == ty);
    let mut widened_types = types.clone();
    for (&node, ty) in &mut widened_types {
        if let Some(input_type) = find_input_type(linked, &attempt.lowered, node)
            && get_rank(input_type) > get_rank(*ty)
        {
            *ty = input_type;
        }
    }
    // A swizzle or an expression may fail on a type that is too narrow, so that the input never gets its type.
    if widened_types == *types && !attempt.diagnostics.is_empty() {
        for ty in widened_types.values_mut() {
            *ty = match *ty {
                Type::Float => Type::Vec2,
                Type::Vec2 => Type::Vec3,
                Type::Vec3 => Type::Vec4,
                widest => widest,
            };
        }
    }
    widened_types
}

/// Returns the type of the wire into the `previous_frame` node `node`, if that has been lowered without an error.
fn find_input_type(linked: &LinkedGraph, lowered: &LoweredGraph, node: NodeId) -> Option<Type> {
    let InputSource::Wire { output, swizzle } = &linked.nodes[node].inputs[VALUE_INPUT] else { return None };
    let value = lowered.get_output_value(*output)?.apply_swizzle(swizzle.as_deref()).ok()?;
    Some(value.ty)
}

impl Lowerer<'_> {
    /// Builds the read of the previous frame. [`Self::store_feedback_inputs`] builds the write.
    pub(super) fn lower_previous_frame(&mut self, node: NodeId, closes_cycle: bool) -> Option<WireValue> {
        let ty = if closes_cycle { self.feedback_types[&node] } else { self.lower_input(node, VALUE_INPUT)?.ty };
        let wrap_choice = self.lower_input(node, WRAP_INPUT)?;
        let value = self.build_feedback_read(node, ty, &wrap_choice);
        self.report_if_error(node, None, value)
    }

    fn build_feedback_read(
        &mut self,
        node: NodeId,
        ty: Type,
        wrap_choice: &WireValue,
    ) -> Result<WireValue, Diagnostic> {
        let ir = &mut self.lowered.ir;
        let wrap_index = wrap_choice.components.first().and_then(|&index| ir.get_constant(index));
        let Some(&wrap) = wrap_index.and_then(|index| WRAP_MODES.get(index as usize)) else {
            return Err(Diagnostic::internal("the `wrap` input of `previous_frame` is not a wrap mode"));
        };
        let Some(width) = ty.get_width() else {
            return Err(Diagnostic::internal(format!("`previous_frame` has accepted the type {ty}")));
        };
        let size = ir.build_frame_size();
        let texture = ir.build_previous_frame(self.feedback_nodes.push(node), size);
        let position = [0, 1].map(|axis| {
            let uv = ir.build_variable(Variable::UV[axis]);
            ir.build_mul(uv, size[axis])
        });
        let channels = ir.build_bilinear_fetch(texture, position, wrap, ty == Type::Color);
        Ok(WireValue::new(ty, channels.into_iter().take(width)))
    }

    /// Builds the intermediate that stores the input of each `previous_frame` node, once all nodes are lowered.
    pub(super) fn store_feedback_inputs(&mut self) {
        for node in std::mem::take(&mut self.feedback_nodes) {
            let intermediate = self.store_feedback_input(node);
            self.lowered.feedback.push(intermediate);
        }
    }

    fn store_feedback_input(&mut self, node: NodeId) -> Option<ValueId> {
        self.lowered.ir.current_node = node;
        let ty = self.lowered.node_outputs[node].first()?.ty;
        let input = self.lower_input(node, VALUE_INPUT)?;
        let port = &self.linked.nodes[node].get_ports()[VALUE_INPUT];
        self.report_if_error(node, Some(&port.name), input.check_type(ty, false))?;
        let ir = &mut self.lowered.ir;
        let value = input.convert(ir, ty);
        let size = ir.build_frame_size();
        let color = value.pad_to_vec4(ir);
        Some(ir.build_intermediate(Storage::new(Precision::Full), size, &color))
    }
}
