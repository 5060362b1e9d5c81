//! The values that a frame has to compute.

use super::arena::Ir;
use super::dependencies::Dependencies;
use super::ids::{FeedbackId, ValueId};
use super::op::Op;

/// The values that a frame has to compute. Every live value is reachable from them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Roots {
    /// The color of the output at the pass's pixel.
    pub output: [ValueId; 4],
    /// The feedback states that any frame reads.
    pub feedback: Vec<FeedbackRoot>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FeedbackRoot {
    pub id: FeedbackId,
    /// The intermediate that becomes `Op::PreviousFrame(id)` in the next frame.
    pub intermediate: ValueId,
}

impl Roots {
    /// Binds `output` to the frame's pixels, and adds the feedback states that it reads, directly or through others.
    ///
    /// `next_states` holds the intermediate of each `FeedbackId`.
    pub fn new(ir: &mut Ir, output: [ValueId; 4], next_states: &[Option<ValueId>]) -> Self {
        let frame_size = ir.build_frame_size();
        let mut roots = Self { output: ir.rasterize_color(frame_size, &output), feedback: Vec::new() };
        if next_states.is_empty() {
            return roots;
        }
        let mut pending = roots.output.to_vec();
        while !pending.is_empty() {
            for value in ir.collect_live_values(&std::mem::take(&mut pending)) {
                if let Op::PreviousFrame(id) = ir[value].op
                    && let Some(intermediate) = next_states[id.to_index()]
                    && roots.find_feedback(id).is_none()
                {
                    roots.feedback.push(FeedbackRoot { id, intermediate });
                    pending.push(intermediate);
                }
            }
        }
        roots
    }

    /// Iterates over the output's channels, then the feedback intermediates.
    pub fn iter(&self) -> impl Iterator<Item = ValueId> {
        self.output.into_iter().chain(self.iter_feedback())
    }

    /// Like [`Roots::iter`], but yields mutable references.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut ValueId> {
        self.output.iter_mut().chain(self.feedback.iter_mut().map(|root| &mut root.intermediate))
    }

    /// Iterates over the feedback intermediates.
    pub fn iter_feedback(&self) -> impl Iterator<Item = ValueId> {
        self.feedback.iter().map(|root| root.intermediate)
    }

    pub fn to_vec(&self) -> Vec<ValueId> {
        self.iter().collect()
    }

    /// Lets `update` change all roots as one slice, and returns its result.
    pub fn update_values<T>(&mut self, update: impl FnOnce(&mut [ValueId]) -> T) -> T {
        let mut values = self.to_vec();
        let result = update(&mut values);
        for (root, value) in self.iter_mut().zip(values) {
            *root = value;
        }
        result
    }

    /// Returns the intermediate that becomes `Op::PreviousFrame(id)`.
    pub fn find_feedback(&self, id: FeedbackId) -> Option<ValueId> {
        self.feedback.iter().find(|root| root.id == id).map(|root| root.intermediate)
    }

    /// Returns all live values, in post-order.
    pub fn collect_live_values(&self, ir: &Ir) -> Vec<ValueId> {
        ir.collect_live_values(&self.to_vec())
    }

    /// Returns whether any root has one of `dependencies`.
    pub fn has_dependency(&self, ir: &Ir, dependencies: Dependencies) -> bool {
        self.iter().any(|root| ir[root].dependencies.intersects(dependencies))
    }

    pub fn has_texture_reads(&self, ir: &Ir) -> bool {
        self.has_dependency(ir, Dependencies::TEXTURE)
    }
}
