//! Finds the comments of a node file that can document its ports.

use std::ops::Range;

use super::parse::ENTRY_NAME;
use super::tokens::{Token, measure_comment};

/// One line of a comment, without its markers.
pub(super) struct CommentLine<'t, 'a> {
    pub text: &'a str,
    /// The byte range of `text` in the source.
    pub span: Range<usize>,
    /// Whether the line is part of the doc comment of `main`.
    pub is_main_doc: bool,
    /// The signature of the function that follows the comment. It is empty for `main`, and if no function follows.
    helper_signature: &'t [Token<'a>],
}

impl CommentLine<'_, '_> {
    /// Whether the comment precedes a function, other than `main`, that has an argument `name`.
    pub fn precedes_helper_argument(&self, name: &str) -> bool {
        self.helper_signature.windows(2).any(|pair| pair[0].text == name && pair[1].text == ":")
    }
}

/// Returns the lines of the comments in `source` that are outside all braces. `tokens` are the tokens of `source`.
pub(super) fn collect_comment_lines<'t, 'a>(source: &'a str, tokens: &'t [Token<'a>]) -> Vec<CommentLine<'t, 'a>> {
    let mut lines = Vec::new();
    let mut brace_depth = 0_usize;
    let mut gap_start = 0;
    for index in 0..=tokens.len() {
        let following_tokens = &tokens[index..];
        if brace_depth == 0 {
            for comment in split_leading_comments(&source[gap_start..]) {
                append_comment_lines(&mut lines, source, comment, find_signature(following_tokens));
            }
        }
        let Some(token) = following_tokens.first() else { break };
        match token.text {
            "{" => brace_depth += 1,
            "}" => brace_depth = brace_depth.saturating_sub(1),
            _ => {}
        }
        gap_start = token.get_span().end;
    }
    lines
}

/// Appends the lines of `comment`, a substring of `source` that precedes the function `signature`, to `lines`.
fn append_comment_lines<'t, 'a>(
    lines: &mut Vec<CommentLine<'t, 'a>>,
    source: &str,
    comment: &'a str,
    signature: &'t [Token<'a>],
) {
    let precedes_main = matches!(signature, [_, name, ..] if name.text == ENTRY_NAME);
    let is_main_doc = precedes_main && (comment.starts_with("///") || comment.starts_with("/**"));
    let helper_signature = if precedes_main { &[] } else { signature };
    for text in strip_comment_markers(comment) {
        let start = text.as_ptr().addr() - source.as_ptr().addr();
        lines.push(CommentLine { text, span: start..start + text.len(), is_main_doc, helper_signature });
    }
}

/// Returns the comments in `text` that come before its first token.
fn split_leading_comments(text: &str) -> Vec<&str> {
    let mut comments = Vec::new();
    let mut remainder = text.trim_start();
    while let Some(length) = measure_comment(remainder) {
        comments.push(&remainder[..length]);
        remainder = remainder[length..].trim_start();
    }
    comments
}

/// Returns the tokens from `fn` up to the body, if `tokens` start with a function. Otherwise returns no tokens.
fn find_signature<'t, 'a>(mut tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    // Skip attributes such as `@must_use`.
    while tokens.len() > 2 && tokens[0].text == "@" {
        tokens = &tokens[2..];
    }
    if tokens.first().is_none_or(|token| token.text != "fn") {
        return &[];
    }
    let body_start = tokens.iter().position(|token| token.text == "{").unwrap_or(tokens.len());
    &tokens[..body_start]
}

/// Returns the lines of `comment` without `//`, `/*`, `*/`, and the asterisks that start the lines of a block.
pub(super) fn strip_comment_markers(comment: &str) -> Vec<&str> {
    let Some(block) = comment.strip_prefix("/*") else {
        return vec![comment.trim_start_matches(['/', '!']).trim()];
    };
    let lines = block.strip_suffix("*/").unwrap_or(block).lines();
    lines.map(|line| line.trim_start().trim_start_matches(['*', '!']).trim()).collect()
}
