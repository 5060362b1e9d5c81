//! Parses and validates WGSL with naga, and rewords its errors for the author of a node.

use std::error::Error;

use naga::common::wgsl::TypeContext;
use naga::front::wgsl;
use naga::valid::{
    Capabilities, ExpressionError, FunctionError, ModuleInfo, ValidationError, ValidationFlags, Validator,
};
use naga::{Function, Handle, Module, TypeInner};

use super::error::SourceError;
use super::tokens::Lexer;
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::frontend::source_map::FloatLiterals;

/// The name of the entry function.
pub(super) const ENTRY_NAME: &str = "main";

/// Code of at most this many tokens is parsed on the calling thread, because it cannot overflow any stack.
const MAX_CALLING_THREAD_TOKEN_COUNT: usize = 48;
/// The stack size in bytes of the thread that parses longer code. It suffices for any code within the nesting limits.
const PARSER_STACK_SIZE: usize = 256 << 20;

/// A valid module that has a function `main`.
pub(super) struct ParsedModule {
    pub module: Module,
    pub info: ModuleInfo,
    pub main: Handle<Function>,
    pub float_literals: FloatLiterals,
}

/// Parses and validates `source`. `token_count` is the number of tokens that the author wrote, which bounds the depth
/// of naga's recursion.
pub(super) fn parse_module(source: &str, token_count: usize) -> Result<ParsedModule, SourceError> {
    if token_count <= MAX_CALLING_THREAD_TOKEN_COUNT {
        return parse_on_current_thread(source);
    }
    std::thread::scope(|scope| {
        let create_error = |message: String| SourceError::new(Diagnostic::internal(message), None);
        let builder = std::thread::Builder::new().stack_size(PARSER_STACK_SIZE);
        let parser_thread = builder
            .spawn_scoped(scope, || parse_on_current_thread(source))
            .map_err(|error| create_error(format!("cannot start the WGSL parser's thread: {error}")))?;
        parser_thread.join().map_err(|_| create_error("the WGSL parser panicked on this code".into()))?
    })
}

fn parse_on_current_thread(source: &str) -> Result<ParsedModule, SourceError> {
    let options = wgsl::Options { parse_doc_comments: true, capabilities: Capabilities::default() };
    let module = wgsl::Frontend::new_with_options(options).parse(source).map_err(convert_parse_error)?;
    let info = validate_module(&module)?;
    let main = find_main(&module)?;
    let float_literals = Lexer::new(source).filter_map(|token| token.parse_abstract_float()).collect();
    Ok(ParsedModule { module, info, main, float_literals })
}

fn convert_parse_error(error: wgsl::ParseError) -> SourceError {
    let mut diagnostic = Diagnostic::new(DiagnosticCode::InvalidShader, error.message());
    if let Some(note) = error.notes().next() {
        diagnostic = diagnostic.with_help(note);
    }
    let span = error.labels().find_map(|(span, _)| span.to_range());
    SourceError::new(diagnostic, span)
}

fn validate_module(module: &Module) -> Result<ModuleInfo, SourceError> {
    // The inliner flattens control flow, so a derivative is valid in any branch.
    let flags = ValidationFlags::all() - ValidationFlags::CONTROL_FLOW_UNIFORMITY;
    Validator::new(flags, Capabilities::default()).validate(module).map_err(|error| {
        let message = describe_validation_error(error.as_inner(), module);
        let innermost_span = error.spans().last().and_then(|(span, _)| span.to_range());
        SourceError::new(Diagnostic::new(DiagnosticCode::InvalidShader, message), innermost_span)
    })
}

fn find_main(module: &Module) -> Result<Handle<Function>, SourceError> {
    module.functions.fetch_if(|function| function.name.as_deref() == Some(ENTRY_NAME)).ok_or_else(|| {
        let diagnostic = Diagnostic::new(DiagnosticCode::InvalidShader, "there is no plain function named `main`");
        SourceError::new(diagnostic.with_help("write `fn main(x: f32) -> f32`, with no stage attribute"), None)
    })
}

/// Describes the root cause of `error`, without naga's arena handles such as `[12]`.
fn describe_validation_error(error: &ValidationError, module: &Module) -> String {
    if let ValidationError::Function { source: FunctionError::Expression { source, .. }, .. } = error
        && let ExpressionError::InvalidBinaryOperandTypes { op, lhs_type, rhs_type, .. } = source
    {
        let operator = naga::back::binary_operation_str(*op);
        let left_type = format_type(lhs_type, module);
        let right_type = format_type(rhs_type, module);
        return format!("the operator `{operator}` does not take `{left_type}` and `{right_type}`");
    }
    let mut root_cause: &dyn Error = error;
    while let Some(cause) = root_cause.source() {
        root_cause = cause;
    }
    let message = root_cause.to_string();
    let is_handle = |word: &str| word.contains('[') && word.contains(']');
    let words: Vec<&str> = message.split(' ').filter(|word| !is_handle(word)).collect();
    words.join(" ")
}

fn format_type(ty: &TypeInner, module: &Module) -> String {
    let context = module.to_ctx();
    std::fmt::from_fn(|formatter| context.write_type_inner(ty, formatter)).to_string()
}
