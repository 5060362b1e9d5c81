//! Compiles the code of an `expression` node into a function.
//!
//! `a * 0.5` with a float input `a` becomes:
//!
//! ```wgsl
//! fn main(input__0: f32, input__1: f32) { var result__ = (input__0 * input__1); }
//! ```
//!
//! Inputs are renamed, so that they may be named like keywords and built-in functions. Float literals become
//! arguments too, so that they keep all their digits and no constant expression is an error. The result goes into a
//! variable, whose type WGSL infers.

use naga::TypeInner;
use rustc_hash::FxHashMap;

use super::error::SourceError;
use super::nesting::check_nesting_limits;
use super::parse::{ENTRY_NAME, ParsedModule, parse_module};
use super::tokens::{Token, TokenKind, tokenize};
use crate::diagnostic::{Diagnostic, DiagnosticCode, suggest_name};
use crate::frontend::program::{EntryFunction, NodeProgram};
use crate::frontend::source_map::SourceMap;
use crate::graph::Type;

const ARGUMENT_PREFIX: &str = "input__";
const RESULT_VARIABLE: &str = "result__";

/// The parsed code of an `expression` node.
#[derive(Debug)]
pub(crate) struct ExpressionProgram {
    /// Takes the node's inputs, followed by `literals`.
    pub program: NodeProgram,
    /// The float literals of the code, in source order.
    pub literals: Vec<f64>,
}

impl ExpressionProgram {
    /// Parses `code`, which may refer to `inputs`, given by name and type.
    pub fn parse(code: &str, inputs: &[(&str, Type)]) -> Result<Self, Diagnostic> {
        let tokens = tokenize(code);
        check_nesting_limits(&tokens).map_err(|error| *error.diagnostic)?;
        check_single_expression(&tokens)?;
        let wrapper = WrapperFunction::new(&tokens, inputs);
        let source = wrapper.format_source();
        let ParsedModule { module, info, main, float_literals } =
            parse_module(&source, tokens.len()).map_err(|error| wrapper.translate_error(error, &source))?;
        let variables = &module.functions[main].local_variables;
        let result_variable = variables.fetch_if(|variable| variable.name.as_deref() == Some(RESULT_VARIABLE));
        let program = NodeProgram {
            module,
            info,
            entry: EntryFunction { function: main, result_variable },
            intrinsics: FxHashMap::default(),
            source_map: SourceMap { user_file: None, float_literals },
            is_user_defined: true,
            needs_loop_limit: true,
        };
        Ok(Self { program, literals: wrapper.literals })
    }

    /// Whether the result is a scalar or a vector, as opposed to a matrix, an array or a struct.
    pub fn has_vector_result(&self) -> bool {
        let program = &self.program;
        program.entry.result_variable.is_some_and(|variable| {
            let ty = program.get_entry_function().local_variables[variable].ty;
            matches!(program.module.types[ty].inner, TypeInner::Scalar(_) | TypeInner::Vector { .. })
        })
    }
}

/// The function that is generated around an expression.
struct WrapperFunction<'a> {
    inputs: &'a [(&'a str, Type)],
    literals: Vec<f64>,
    /// The expression, with its inputs and float literals replaced by arguments.
    expression: String,
}

impl<'a> WrapperFunction<'a> {
    fn new(tokens: &[Token], inputs: &'a [(&'a str, Type)]) -> Self {
        let mut wrapper = Self { inputs, literals: Vec::new(), expression: String::new() };
        let mut previous_end = 0;
        for (token_index, token) in tokens.iter().enumerate() {
            // Adjacent tokens stay adjacent, because an operator such as `<=` is two tokens.
            if token.start > previous_end {
                wrapper.expression.push(' ');
            }
            previous_end = token.get_span().end;

            let input_index = inputs.iter().position(|&(name, _)| name == token.text);
            if let Some(input_index) = input_index
                && is_variable_reference(tokens, token_index)
            {
                wrapper.expression += &format_argument_name(input_index);
            } else if let Some(literal) = token.parse_abstract_float() {
                wrapper.expression += &format_argument_name(inputs.len() + wrapper.literals.len());
                wrapper.literals.push(literal);
            } else {
                wrapper.expression += token.text;
            }
        }
        wrapper
    }

    fn format_source(&self) -> String {
        let input_types = self.inputs.iter().map(|&(_, ty)| ty);
        let literal_types = self.literals.iter().map(|_| Type::Float);
        let mut arguments = Vec::new();
        for (index, ty) in input_types.chain(literal_types).enumerate() {
            arguments.push(format!("{}: {}", format_argument_name(index), get_wgsl_type(ty)));
        }
        format!("fn {ENTRY_NAME}({}) {{ var {RESULT_VARIABLE} = ({}); }}", arguments.join(", "), self.expression)
    }

    /// Replaces the argument names in `text` with the input names and literals that they stand for.
    fn restore_names(&self, text: &str) -> String {
        let input_names = self.inputs.iter().map(|(name, _)| name.to_string());
        let originals: Vec<String> = input_names.chain(self.literals.iter().map(f64::to_string)).collect();
        let mut text = text.to_owned();
        // In reverse, because `input__1` is a prefix of `input__10`.
        for (index, original) in originals.iter().enumerate().rev() {
            text = text.replace(&format_argument_name(index), original);
        }
        text
    }

    /// Rewords an error in the generated `source` in terms of the user's code.
    fn translate_error(&self, error: SourceError, source: &str) -> Diagnostic {
        let excerpt = source.get(error.span).filter(|excerpt| !excerpt.contains(RESULT_VARIABLE));
        let excerpt = self.restore_names(excerpt.unwrap_or(&self.expression));
        let Diagnostic { code, message, remedy: help, .. } = *error.diagnostic;
        if message.starts_with("no definition in scope") {
            return self.create_unknown_name_diagnostic(&excerpt);
        }
        let help = help.map_or_else(|| "write one WGSL expression".into(), |help| self.restore_names(&help));
        Diagnostic::new(code, format!("invalid WGSL at `{excerpt}`: {}", self.restore_names(&message))).with_help(help)
    }

    fn create_unknown_name_diagnostic(&self, name: &str) -> Diagnostic {
        let add_input = format!("add an input to this node, such as \"{name}\": 1");
        let help = match suggest_name(name, self.inputs.iter().map(|&(input_name, _)| input_name)) {
            Some(suggestion) => format!("{suggestion} (or {add_input})"),
            None => add_input,
        };
        let message = format!("`{name}` is neither an input nor a WGSL function");
        Diagnostic::new(DiagnosticCode::InvalidShader, message).with_help(help)
    }
}

fn format_argument_name(index: usize) -> String {
    format!("{ARGUMENT_PREFIX}{index}")
}

fn get_wgsl_type(ty: Type) -> &'static str {
    match ty {
        Type::Bool => "bool",
        Type::Vec2 => "vec2f",
        Type::Vec3 => "vec3f",
        Type::Vec4 | Type::Color => "vec4f",
        _ => "f32",
    }
}

/// Returns the names that the expression `code` uses as variables, in order of first use.
pub fn find_variable_names(code: &str) -> Vec<&str> {
    let tokens = tokenize(code);
    let mut names = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if is_variable_reference(&tokens, index) && !is_predeclared(token.text) && !names.contains(&token.text) {
            names.push(token.text);
        }
    }
    names
}

/// Whether the token at `index` is an identifier that is neither a member nor a called function.
fn is_variable_reference(tokens: &[Token], index: usize) -> bool {
    let is_member = index > 0 && tokens[index - 1].text == ".";
    let is_called = tokens.get(index + 1).is_some_and(|next| next.text == "(");
    tokens[index].kind == TokenKind::Identifier && !is_member && !is_called
}

/// Whether `name` is a boolean literal, or can be part of a type such as `vec2<f32>`.
fn is_predeclared(name: &str) -> bool {
    const TYPE_PREFIXES: [&str; 6] = ["vec2", "vec3", "vec4", "mat2x", "mat3x", "mat4x"];
    matches!(name, "true" | "false" | "f32" | "i32" | "u32" | "bool" | "array" | "bitcast")
        || TYPE_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

/// Fails unless `tokens` stay inside the parentheses that the wrapper function puts around them.
fn check_single_expression(tokens: &[Token]) -> Result<(), Diagnostic> {
    let create_diagnostic = |message: &str| {
        Diagnostic::new(DiagnosticCode::InvalidShader, message)
            .with_help("write one WGSL expression; for statements, write a node file")
    };
    if tokens.is_empty() {
        return Err(create_diagnostic("the code is empty"));
    }
    let mut depth = 0;
    for token in tokens {
        match token.text {
            ";" | "{" | "}" => {
                return Err(create_diagnostic(&format!("an expression cannot contain `{}`", token.text)));
            }
            ")" if depth == 0 => return Err(create_diagnostic("a `)` has no `(` before it")),
            ")" => depth -= 1,
            "(" => depth += 1,
            _ => {}
        }
    }
    if depth > 0 {
        return Err(create_diagnostic("a `(` is never closed"));
    }
    Ok(())
}
