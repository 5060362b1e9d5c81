//! Limits the nesting of WGSL code. naga's parser is recursive, and a stack overflow aborts the process.

use super::error::SourceError;
use super::tokens::{Token, TokenKind};
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::limits;

/// Fails at the first token that exceeds the limit on nested brackets, on operators in a statement, or on `else`
/// branches.
pub(super) fn check_nesting_limits(tokens: &[Token]) -> Result<(), SourceError> {
    let mut bracket_depth = 0_usize;
    let mut operator_count = 0;
    let mut else_count = 0;
    for token in tokens {
        match token.text {
            "(" | "[" | "{" => bracket_depth += 1,
            ")" | "]" | "}" => bracket_depth = bracket_depth.saturating_sub(1),
            "else" => else_count += 1,
            _ => {}
        }
        match token.text {
            ";" => operator_count = 0,
            "," | "(" | ")" | "]" => {}
            _ if token.kind == TokenKind::Symbol => operator_count += 1,
            _ => {}
        }
        check_count(token, bracket_depth, limits::MAX_CODE_DEPTH, "nested brackets")?;
        check_count(token, operator_count, limits::MAX_STATEMENT_OPERATOR_COUNT, "operators in one statement")?;
        check_count(token, else_count, limits::MAX_STATEMENT_OPERATOR_COUNT, "`else` branches")?;
    }
    Ok(())
}

fn check_count(token: &Token, count: usize, max_count: usize, unit: &str) -> Result<(), SourceError> {
    if count > max_count {
        let message = format!("the code is over the limit of {max_count} {unit}");
        let diagnostic = Diagnostic::new(DiagnosticCode::LimitExceeded, message);
        return Err(SourceError::new(diagnostic.with_help("split it into smaller steps"), token.get_span()));
    }
    Ok(())
}
