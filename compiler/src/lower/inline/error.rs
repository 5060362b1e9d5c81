//! The reasons why a valid program cannot be inlined.

use crate::diagnostic::{Diagnostic, DiagnosticCode};

/// The diagnostic is boxed to keep the stack frames of the inliner's recursion small.
pub(super) type Result<T> = std::result::Result<T, Box<Diagnostic>>;

/// Creates the error for a language feature that nodes cannot use.
pub(super) fn create_unsupported_error(message: impl Into<String>, help: &str) -> Box<Diagnostic> {
    Box::new(Diagnostic::new(DiagnosticCode::UnsupportedFeature, message).with_help(help))
}

/// Creates the error for a value that must be a compile-time or per-frame constant.
pub(super) fn create_not_constant_error(message: &str, help: &str) -> Box<Diagnostic> {
    Box::new(Diagnostic::new(DiagnosticCode::NotConstant, message).with_help(help))
}

/// Creates the error for code that exceeds one of the [`limits`](crate::limits).
pub(super) fn create_limit_error(message: String, help: &str) -> Box<Diagnostic> {
    Box::new(Diagnostic::new(DiagnosticCode::LimitExceeded, message).with_help(help))
}

/// Creates the error for a loop or a function that no path leaves.
pub(super) fn create_infinite_loop_error() -> Box<Diagnostic> {
    let diagnostic = Diagnostic::new(DiagnosticCode::InvalidShader, "a loop never ends");
    Box::new(diagnostic.with_help("add a reachable `break` or `return`"))
}

/// Creates the error for a broken invariant of a validated program.
pub(super) fn create_internal_error(invariant: &str) -> Box<Diagnostic> {
    Box::new(Diagnostic::internal(invariant))
}
