//! The shared WGSL declarations that every node file can use without an import.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::tokens::{Lexer, Token, TokenKind};

/// The keywords that start a declaration that the prelude can provide.
const DECLARATION_KEYWORDS: [&str; 4] = ["fn", "const", "struct", "alias"];
/// The suffix that renames a prelude declaration whose name a node file also declares.
const SHADOWED_SUFFIX: &str = "__shared";

/// The shared functions, constants and types, by name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Prelude {
    declarations: FxHashMap<Box<str>, SharedDeclaration>,
}

#[derive(Clone, Debug)]
struct SharedDeclaration {
    source: Box<str>,
    is_user_defined: bool,
}

/// The part of the prelude that one node file needs.
#[derive(Debug, Default)]
pub(super) struct PreludeExcerpt<'p> {
    /// The text to append to the node file.
    pub text: String,
    /// Maps the name of each declaration in `text` to its name in the prelude. They differ if the node file shadows it.
    pub original_names: FxHashMap<String, &'p str>,
    /// Whether any declaration in `text` is not built in.
    pub has_user_declarations: bool,
}

impl Prelude {
    /// Adds the declarations in `source`, which replace any of the same name.
    pub fn add_file(&mut self, source: &str, is_user_defined: bool) {
        for declaration in find_declarations(Lexer::new(source)) {
            let shared = SharedDeclaration { source: source[declaration.span].into(), is_user_defined };
            self.declarations.insert(declaration.name.into(), shared);
        }
    }

    /// Returns the declarations that `node_tokens` refer to, directly or indirectly. Parsing the whole prelude for
    /// every node would be slow.
    ///
    /// A node file's own declaration shadows the prelude's for the node file, but not for the rest of the prelude.
    pub(super) fn extract_dependencies(&self, node_tokens: &[Token]) -> PreludeExcerpt<'_> {
        let node_declarations = find_declarations(node_tokens.iter().copied());
        let shadowed_names: FxHashSet<&str> = node_declarations.iter().map(|declaration| declaration.name).collect();
        let node_references = find_references(node_tokens.iter().copied()).map(|token| token.text);
        let mut pending: Vec<&str> = node_references.filter(|name| !shadowed_names.contains(name)).collect();

        let mut excerpt = PreludeExcerpt::default();
        let mut included_names = FxHashSet::default();
        while let Some(name) = pending.pop() {
            let Some((name, declaration)) = self.declarations.get_key_value(name) else { continue };
            if !included_names.insert(name) {
                continue;
            }
            excerpt.has_user_declarations |= declaration.is_user_defined;
            let suffix = if shadowed_names.contains(&**name) { SHADOWED_SUFFIX } else { "" };
            excerpt.original_names.insert(format!("{name}{suffix}"), name);

            let source = &*declaration.source;
            let mut copied_length = 0;
            for reference in find_references(Lexer::new(source)) {
                if !self.declarations.contains_key(reference.text) {
                    continue;
                }
                pending.push(reference.text);
                if shadowed_names.contains(reference.text) {
                    let end = reference.get_span().end;
                    excerpt.text.extend([&source[copied_length..end], SHADOWED_SUFFIX]);
                    copied_length = end;
                }
            }
            excerpt.text.extend([&source[copied_length..], "\n"]);
        }
        excerpt
    }
}

/// A declaration at module scope.
struct Declaration<'a> {
    name: &'a str,
    /// The byte range from the keyword to the closing `}` or `;`.
    span: Range<usize>,
}

fn find_declarations<'a>(mut tokens: impl Iterator<Item = Token<'a>>) -> Vec<Declaration<'a>> {
    let mut declarations = Vec::new();
    while let Some(keyword) = tokens.find(|token| DECLARATION_KEYWORDS.contains(&token.text)) {
        let Some(name) = tokens.next() else { break };
        let end = skip_declaration_body(&mut tokens).unwrap_or(name.get_span().end);
        declarations.push(Declaration { name: name.text, span: keyword.start..end });
    }
    declarations
}

/// Consumes `tokens` through the `;` or `}` that ends a declaration. Returns the end offset of the last token consumed.
fn skip_declaration_body<'a>(tokens: impl Iterator<Item = Token<'a>>) -> Option<usize> {
    let mut brace_depth = 0_usize;
    let mut end = None;
    for token in tokens {
        end = Some(token.get_span().end);
        match token.text {
            "{" => brace_depth += 1,
            "}" if brace_depth > 1 => brace_depth -= 1,
            "}" => break,
            ";" if brace_depth == 0 => break,
            _ => {}
        }
    }
    end
}

/// Returns the identifiers in `tokens`, except for those after a dot, which name members.
fn find_references<'a>(tokens: impl Iterator<Item = Token<'a>>) -> impl Iterator<Item = Token<'a>> {
    let mut follows_dot = false;
    tokens.filter(move |token| {
        let is_reference = token.kind == TokenKind::Identifier && !follows_dot;
        follows_dot = token.text == ".";
        is_reference
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frontend::wgsl::tokens::tokenize;

    fn extract_text(prelude_source: &str, node_source: &str) -> String {
        let mut prelude = Prelude::default();
        prelude.add_file(prelude_source, true);
        prelude.extract_dependencies(&tokenize(node_source)).text
    }

    #[test]
    fn declarations_are_found_in_any_formatting() {
        let prelude = "  const A = 1; /* fn f() {} */ fn\nf() -> i32 {\nconst B = A;\nif true {\n}\nreturn B; } // f";
        let expected = "fn\nf() -> i32 {\nconst B = A;\nif true {\n}\nreturn B; }\nconst A = 1;\n";
        assert_eq!(extract_text(prelude, "fn main() -> i32 { return f(); }"), expected);
    }

    #[test]
    fn members_and_local_constants_are_not_dependencies() {
        let prelude = "const x = 1; fn f() { const B = 2; }";
        assert_eq!(extract_text(prelude, "fn main(p: vec2i) -> i32 { return p.x + B; }"), "");
    }

    #[test]
    fn shadowed_declaration_is_renamed_for_the_prelude() {
        let prelude = "const A = 1; const B = A;";
        let node = "const A = 2; fn main() -> i32 { return A + B; }";
        assert_eq!(extract_text(prelude, node), "const B = A__shared;\nconst A__shared = 1;\n");
    }
}
