//! Lowering: from linked nodes to an IR that the optimizer and the scheduler can take.
//!
//! [`lower_graph`] lowers each node once, in topological order, to values that are functions of an unbound position.
//! [`inline`] translates the code of one node. Four transforms then complete the IR, in unoptimized builds too:
//!
//! 1. [`substitute`] evaluates each value at the positions where it is used.
//! 2. [`derivative_hints`] resolves hints, and corrects derivatives at discontinuities.
//! 3. [`loop_derivatives`] resolves derivatives inside loops.
//! 4. [`time_steps`] makes a step function of the time change on the right frame.

pub(crate) mod derivative_hints;
mod expression;
mod feedback;
mod function;
mod inline;
mod inputs;
mod literals;
pub(crate) mod loop_derivatives;
mod lowerer;
mod offset_targets;
pub(crate) mod substitute;
#[cfg(test)]
mod tests;
pub(crate) mod time_steps;
mod wire_value;

pub(crate) use self::lowerer::LoweredGraph;
use self::lowerer::Lowerer;
use crate::link::{DiagnosticSink, LinkedGraph};
use crate::options::Options;

/// Lowers every node of `linked`. Errors go to `sink`, and the nodes that do not depend on them are still lowered.
pub(crate) fn lower_graph(linked: &LinkedGraph, options: &Options, sink: &mut DiagnosticSink) -> LoweredGraph {
    let attempt = feedback::infer_feedback_types(linked, |types| Lowerer::new(linked, options, types).lower_nodes());
    sink.diagnostics.extend(attempt.diagnostics);
    attempt.lowered
}
