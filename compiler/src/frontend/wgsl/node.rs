//! Parses a node file.

use std::path::Path;

use naga::{Function, Handle, Module};
use rustc_hash::FxHashMap;

use super::doc_comment::parse_docs;
use super::error::SourceError;
use super::nesting::check_nesting_limits;
use super::parse::{ENTRY_NAME, ParsedModule, parse_module};
use super::prelude::{Prelude, PreludeExcerpt};
use super::signature::{derive_inputs, derive_outputs};
use super::tokens::{Token, tokenize};
use crate::diagnostic::{Diagnostic, Location};
use crate::frontend::intrinsic::Intrinsic;
use crate::frontend::program::{EntryFunction, NodeProgram, ParsedNode};
use crate::frontend::source_map::{SourceMap, UserFile};
use crate::graph::strip_byte_order_mark;

/// A node file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NodeSource<'a> {
    /// The path that diagnostics show.
    pub path: &'a Path,
    pub text: &'a str,
    /// False for the built-in nodes.
    pub is_user_defined: bool,
}

/// Parses the node file `source`, which may use the declarations of `prelude`.
pub(crate) fn parse_node(source: NodeSource, prelude: &Prelude) -> Result<ParsedNode, Diagnostic> {
    let source = NodeSource { text: strip_byte_order_mark(source.text), ..source };
    parse_code_and_ports(source, prelude)
        .map_err(|error| error.diagnostic.with_location(Location::new(source.path, source.text, error.span)))
}

fn parse_code_and_ports(source: NodeSource, prelude: &Prelude) -> Result<ParsedNode, SourceError> {
    let tokens = tokenize(source.text);
    check_nesting_limits(&tokens)?;
    let program = parse_program(source, &tokens, prelude)?;

    let main_name = tokens.windows(2).find(|pair| pair[0].text == "fn" && pair[1].text == ENTRY_NAME);
    let locate_at_main = |diagnostic| SourceError::new(diagnostic, main_name.map(|pair| pair[1].get_span()));
    let mut inputs = derive_inputs(&program).map_err(locate_at_main)?;
    let docs = parse_docs(source.text, &tokens, &mut inputs)?;
    let outputs = derive_outputs(&program, &inputs).map_err(locate_at_main)?;
    Ok(ParsedNode { help: docs.help, example_inputs: docs.example_inputs, inputs, outputs, program })
}

fn parse_program(source: NodeSource, tokens: &[Token], prelude: &Prelude) -> Result<NodeProgram, SourceError> {
    // The node file comes first, so that naga's spans are offsets into it.
    let excerpt = prelude.extract_dependencies(tokens);
    let combined_text = format!("{}\n{}", source.text, excerpt.text);
    let ParsedModule { module, info, main, float_literals } = parse_module(&combined_text, tokens.len())?;
    let intrinsics = resolve_intrinsics(&module, &excerpt).map_err(|diagnostic| SourceError::new(diagnostic, None))?;
    let user_file = if source.is_user_defined {
        Some(UserFile { path: source.path.to_owned(), text: source.text.to_owned(), offset: 0 })
    } else {
        None
    };
    Ok(NodeProgram {
        module,
        info,
        entry: EntryFunction { function: main, result_variable: None },
        intrinsics,
        source_map: SourceMap { user_file, float_literals },
        is_user_defined: source.is_user_defined,
        needs_loop_limit: source.is_user_defined || excerpt.has_user_declarations,
    })
}

/// Finds the intrinsics among the functions that came from the prelude. A node file's own function is never one.
fn resolve_intrinsics(
    module: &Module,
    excerpt: &PreludeExcerpt,
) -> Result<FxHashMap<Handle<Function>, Intrinsic>, Diagnostic> {
    let mut intrinsics = FxHashMap::default();
    for (handle, function) in module.functions.iter() {
        if let Some(name) = &function.name
            && let Some(original_name) = excerpt.original_names.get(name)
            && let Some(intrinsic) = Intrinsic::resolve_stub(original_name, module, function)?
        {
            intrinsics.insert(handle, intrinsic);
        }
    }
    Ok(intrinsics)
}
