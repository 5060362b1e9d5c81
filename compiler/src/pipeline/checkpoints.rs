//! What happens between two transforms: verification, and recording the IR as text.

use std::fmt;

use crate::ir::display::{NodeNames, format_roots};
use crate::ir::verify::{IrForm, Verifier};
use crate::ir::{Ir, NodeError, Roots};
use crate::schedule::display::{format_passes, format_schedule};
use crate::schedule::{PassDescriptor, Schedule};

/// The IR after one transform.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IrSnapshot {
    /// The name of the transform. That of an optional one is the name that `--without` takes.
    pub transform: &'static str,
    /// One line for each live value, followed by the results.
    pub text: String,
}

impl fmt::Display for IrSnapshot {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "// After `{}`:\n{}", self.transform, self.text)
    }
}

pub(super) struct Checkpoints<'a> {
    /// The form that the IR must have from the next checkpoint on.
    form: IrForm,
    /// `None` if no snapshots are recorded.
    node_names: Option<NodeNames<'a>>,
    snapshots: Vec<IrSnapshot>,
}

impl<'a> Checkpoints<'a> {
    /// Creates checkpoints that only verify, and so do nothing in a release build.
    pub fn new() -> Self {
        Self { form: IrForm::Lowered, node_names: None, snapshots: Vec::new() }
    }

    /// Creates checkpoints that record a snapshot too.
    pub fn with_snapshots(node_names: NodeNames<'a>) -> Self {
        Self { node_names: Some(node_names), ..Self::new() }
    }

    pub fn into_snapshots(self) -> Vec<IrSnapshot> {
        self.snapshots
    }

    /// Makes all later checkpoints require `form`.
    pub fn require_form(&mut self, form: IrForm) -> &mut Self {
        self.form = form;
        self
    }

    pub fn check_graph(&mut self, transform: &'static str, ir: &Ir, roots: &Roots) -> Result<(), NodeError> {
        if cfg!(debug_assertions) {
            Verifier { ir, form: self.form, transform }.verify_roots(roots)?;
        }
        self.record_snapshot(transform, |node_names| format_roots(ir, roots, node_names));
        Ok(())
    }

    pub fn check_passes(
        &mut self,
        transform: &'static str,
        ir: &Ir,
        passes: &[PassDescriptor],
    ) -> Result<(), NodeError> {
        for pass in passes {
            pass.verify_invariants(ir, transform)?;
        }
        self.record_snapshot(transform, |node_names| format_passes(ir, passes, node_names));
        Ok(())
    }

    pub fn record_schedule(&mut self, transform: &'static str, ir: &Ir, schedule: &Schedule) {
        self.record_snapshot(transform, |node_names| format_schedule(ir, schedule, node_names));
    }

    fn record_snapshot(&mut self, transform: &'static str, format_text: impl FnOnce(NodeNames) -> String) {
        if let Some(node_names) = self.node_names {
            self.snapshots.push(IrSnapshot { transform, text: format_text(node_names) });
        }
    }
}
