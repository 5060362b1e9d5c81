//! Traversing and rewriting the values that some roots reach.

use rustc_hash::FxHashMap;

use super::arena::{Ir, Operands};
use super::ids::ValueId;
use super::value_set::{ValueMap, ValueSet};
use crate::post_order::PostOrder;

impl Ir {
    /// Returns the values that `roots` reach, each after its operands. A value for which `is_leaf` holds is included,
    /// but its operands are not visited.
    pub fn collect_post_order(&self, roots: &[ValueId], is_leaf: impl Fn(ValueId) -> bool) -> Vec<ValueId> {
        collect_reachable_values(roots, |id| if is_leaf(id) { &[] } else { &self[id].operands })
    }

    /// Like [`Ir::collect_post_order`], but follows only the operands that a shader evaluates.
    pub fn collect_shader_values(&self, roots: &[ValueId], is_leaf: impl Fn(ValueId) -> bool) -> Vec<ValueId> {
        collect_reachable_values(roots, |id| if is_leaf(id) { &[] } else { self.get_shader_operands(id) })
    }

    /// Returns all values that `roots` reach, in post-order.
    pub fn collect_live_values(&self, roots: &[ValueId]) -> Vec<ValueId> {
        self.collect_post_order(roots, |_| false)
    }

    /// Returns the values that a pass computes for `results`, with the textures and per-frame values that it reads.
    pub fn collect_pass_values(&self, results: &[ValueId]) -> Vec<ValueId> {
        self.collect_post_order(results, |id| self[id].op.is_texture() || self.is_per_frame(id))
    }

    /// Returns the values that the loop or texture read `id` reads directly, and that are the same in each iteration.
    pub fn collect_invariant_inputs(&self, id: ValueId) -> Vec<ValueId> {
        let outer_loops = self.get_enclosing_loops(id);
        let is_invariant = |value| self.get_enclosing_loops(value).iter().all(|loop_id| outer_loops.contains(loop_id));
        let mut inputs = self.collect_shader_values(self.get_shader_operands(id), is_invariant);
        inputs.retain(|&value| is_invariant(value));
        inputs
    }

    /// Returns a value with the opcode and type of `id`, and these operands.
    pub fn rebuild_value(&mut self, id: ValueId, operands: &[ValueId]) -> ValueId {
        if self[id].operands[..] == *operands {
            return id;
        }
        self.current_node = self[id].node;
        self.intern_value(self[id].op, self[id].ty, operands)
    }

    /// Rebuilds `values`, which are in post-order, and updates `roots`.
    ///
    /// `replace` receives each original value with its rebuilt operands. It returns a replacement, or `None` to keep
    /// the operation.
    pub fn rewrite_values<'a>(
        &mut self,
        values: &[ValueId],
        roots: impl IntoIterator<Item = &'a mut ValueId>,
        mut replace: impl FnMut(&mut Self, ValueId, &[ValueId]) -> Option<ValueId>,
    ) {
        let mut replacements = ValueMap::default();
        for &id in values {
            let get_current = |operand: &ValueId| *replacements.get(*operand).unwrap_or(operand);
            let operands: Operands = self[id].operands.iter().map(get_current).collect();
            self.current_node = self[id].node;
            let rewritten = replace(self, id, &operands).unwrap_or_else(|| self.rebuild_value(id, &operands));
            if rewritten != id {
                replacements.insert(id, rewritten);
            }
        }
        for root in roots {
            if let Some(&replacement) = replacements.get(*root) {
                *root = replacement;
            }
        }
    }

    /// Calls [`Ir::rewrite_values`] on all values that `roots` reach.
    pub fn rewrite_live_values(
        &mut self,
        roots: &mut [ValueId],
        replace: impl FnMut(&mut Self, ValueId, &[ValueId]) -> Option<ValueId>,
    ) {
        self.rewrite_values(&self.collect_live_values(roots), roots, replace);
    }

    /// Applies `replacements` within the pass that computes `results`. The content of textures is left unchanged.
    pub fn replace_values(&mut self, results: &mut [ValueId], replacements: &FxHashMap<ValueId, ValueId>) {
        let is_leaf = |id| replacements.contains_key(&id) || self[id].op.is_texture() || self.is_per_frame(id);
        let mut values = self.collect_post_order(results, is_leaf);
        values.retain(|&id| !self[id].op.is_texture());
        self.rewrite_values(&values, results, |_, id, _| replacements.get(&id).copied());
    }
}

fn collect_reachable_values<'a>(roots: &[ValueId], get_children: impl Fn(ValueId) -> &'a [ValueId]) -> Vec<ValueId> {
    let mut visited = ValueSet::default();
    PostOrder::new(roots.iter().copied()).into_vec(|id| visited.insert(id).then(|| get_children(id).iter().copied()))
}
