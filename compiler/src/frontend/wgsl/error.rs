//! Errors in WGSL text.

use std::ops::Range;

use crate::diagnostic::Diagnostic;

/// A diagnostic about a byte range of a source text, whose file the caller knows.
#[derive(Debug)]
pub(super) struct SourceError {
    pub diagnostic: Box<Diagnostic>,
    pub span: Range<usize>,
}

impl SourceError {
    /// Creates an error at `span`. `None` stands for the text as a whole, and marks its first byte.
    pub fn new(diagnostic: Diagnostic, span: impl Into<Option<Range<usize>>>) -> Self {
        Self { diagnostic: Box::new(diagnostic), span: span.into().unwrap_or(0..1) }
    }
}
