//! Errors that are found in the IR, after nodes have been combined.

use std::fmt;

use super::arena::Ir;
use super::ids::{NodeId, ValueId};
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::limits;

/// A diagnostic, and the node to report it at.
#[derive(Clone, Debug)]
pub(crate) struct NodeError {
    pub node: NodeId,
    pub diagnostic: Diagnostic,
}

impl NodeError {
    pub fn new(node: NodeId, diagnostic: Diagnostic) -> Self {
        Self { node, diagnostic }
    }

    /// Creates the error for a broken invariant of the compiler.
    pub fn from_internal(node: NodeId, message: impl fmt::Display) -> Self {
        Self::new(node, Diagnostic::internal(message))
    }
}

impl Ir {
    /// Attributes `diagnostic` to the node that built `value`.
    pub fn create_error(&self, value: ValueId, diagnostic: Diagnostic) -> NodeError {
        NodeError::new(self[value].node, diagnostic)
    }
}

pub(crate) fn create_operation_limit_error() -> Diagnostic {
    let message = format!("each pixel would need more than the limit of {} operations", limits::MAX_OPERATION_COUNT);
    Diagnostic::new(DiagnosticCode::LimitExceeded, message)
        .with_help("nested normals and warps multiply the operation count; put a `buffer` between them")
}

pub(crate) fn create_pass_limit_error() -> Diagnostic {
    let message = format!("the graph needs more than the limit of {} passes", limits::MAX_PASS_COUNT);
    Diagnostic::new(DiagnosticCode::LimitExceeded, message).with_help("use fewer filters and buffers")
}
