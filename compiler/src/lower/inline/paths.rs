//! Paths through a function's control flow, and how they split and merge.

use effuse_plan::MathOp;

use super::inliner::Inliner;
use crate::ir::ValueId;

/// The state of the program on one path of its control flow.
#[derive(Clone)]
pub(super) struct PathState {
    /// The condition under which execution takes this path, relative to [`Inliner::outer_predicate`].
    pub predicate: ValueId,
    /// The current scalars of the global variables, and of the locals of each function on the call stack.
    pub memory: Vec<ValueId>,
}

impl PathState {
    /// Returns the offsets at which `other` holds a different value.
    pub fn list_changed_offsets(&self, other: &Self) -> impl Iterator<Item = usize> {
        (0..self.memory.len()).filter(move |&offset| self.memory[offset] != other.memory[offset])
    }
}

impl Inliner<'_> {
    /// Returns a copy of `path` that also requires `condition`, or `None` if that copy is never taken.
    pub(super) fn restrict_path(&mut self, path: &PathState, condition: ValueId) -> Option<PathState> {
        let predicate = self.ir.build_math(MathOp::And, &[path.predicate, condition]);
        self.processed_scalar_count += path.memory.len();
        if self.ir.get_constant(predicate) == Some(0.0) {
            return None;
        }
        Some(PathState { predicate, memory: path.memory.clone() })
    }

    /// Merges mutually exclusive `paths` into one. Returns `None` if there are none.
    pub(super) fn merge_paths(&mut self, mut paths: Vec<PathState>) -> Option<PathState> {
        let mut merged = paths.pop()?;
        for path in paths.into_iter().rev() {
            self.merge_with_select(path.predicate, &path.memory, &mut merged.memory);
            merged.predicate = self.ir.build_math(MathOp::Or, &[path.predicate, merged.predicate]);
        }
        Some(merged)
    }

    /// Conditionally copies `source` to the start of `destination`: each scalar becomes a select on `condition`.
    pub(super) fn merge_with_select(&mut self, condition: ValueId, source: &[ValueId], destination: &mut [ValueId]) {
        self.processed_scalar_count += source.len();
        for (&new_value, value) in source.iter().zip(destination) {
            if new_value != *value {
                *value = self.ir.build_select(condition, new_value, *value);
            }
        }
    }
}
