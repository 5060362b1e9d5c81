//! A lexer for the part of WGSL's lexical grammar that is needed to find identifiers, numbers and brackets.

use std::ops::Range;

/// The characters that end a line comment.
const LINE_BREAKS: [char; 7] = ['\n', '\x0b', '\x0c', '\r', '\u{85}', '\u{2028}', '\u{2029}'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    /// An identifier or a keyword.
    Identifier,
    Number,
    /// Any other single character.
    Symbol,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// The byte offset of `text` in the source.
    pub start: usize,
}

impl Token<'_> {
    /// Returns the token's byte range in the source.
    pub fn get_span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// Returns the value of a decimal literal that has a fraction or an exponent, and no suffix.
    pub fn parse_abstract_float(&self) -> Option<f64> {
        if self.kind != TokenKind::Number || !self.text.contains(['.', 'e', 'E']) {
            return None;
        }
        self.text.parse().ok()
    }
}

/// Iterates over the tokens of a source text, and skips whitespace and comments.
pub(super) struct Lexer<'a> {
    source: &'a str,
    offset: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, offset: 0 }
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            let start = self.offset;
            let remainder = &self.source[start..];
            let (kind, length) = match *remainder.as_bytes() {
                [] => return None,
                [b' ' | b'\n', ..] => (None, 1),
                [b'/', b'/' | b'*', ..] => (None, measure_comment(remainder)?),
                [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                    (Some(TokenKind::Number), measure_number(remainder.as_bytes()))
                }
                _ => match remainder.chars().next()? {
                    character if is_identifier_character(character) => {
                        (Some(TokenKind::Identifier), measure_identifier(remainder))
                    }
                    character if character.is_whitespace() => (None, character.len_utf8()),
                    character => (Some(TokenKind::Symbol), character.len_utf8()),
                },
            };
            self.offset += length;
            if let Some(kind) = kind {
                return Some(Token { kind, text: &remainder[..length], start });
            }
        }
    }
}

/// Returns the tokens of `source`.
pub(super) fn tokenize(source: &str) -> Vec<Token<'_>> {
    Lexer::new(source).collect()
}

fn is_identifier_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn measure_identifier(text: &str) -> usize {
    text.find(|character| !is_identifier_character(character)).unwrap_or(text.len())
}

/// Returns the length in bytes of the comment at the start of `text`, if there is one.
pub(super) fn measure_comment(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [b'/', b'/', ..] => Some(text.find(LINE_BREAKS).unwrap_or(text.len())),
        [b'/', b'*', ..] => Some(measure_block_comment(text.as_bytes())),
        _ => None,
    }
}

/// Returns the length of the block comment at the start of `text`. Block comments nest.
fn measure_block_comment(text: &[u8]) -> usize {
    let mut depth = 0;
    let mut offset = 0;
    while offset < text.len() {
        match text[offset..] {
            [b'/', b'*', ..] => {
                depth += 1;
                offset += 2;
            }
            [b'*', b'/', ..] => {
                depth -= 1;
                offset += 2;
                if depth == 0 {
                    break;
                }
            }
            _ => offset += 1,
        }
    }
    offset
}

/// Returns the length of the number at the start of `text`, including its exponent and suffix.
fn measure_number(text: &[u8]) -> usize {
    let is_hexadecimal = matches!(text, [b'0', b'x' | b'X', ..]);
    let exponent_marker = if is_hexadecimal { b'p' } else { b'e' };
    let is_part_of_number = |offset: usize| match text[offset] {
        b'+' | b'-' => text[offset - 1].to_ascii_lowercase() == exponent_marker,
        byte => byte.is_ascii_alphanumeric() || byte == b'.',
    };
    (1..text.len()).find(|&offset| !is_part_of_number(offset)).unwrap_or(text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list_token_texts(source: &str) -> Vec<&str> {
        Lexer::new(source).map(|token| token.text).collect()
    }

    #[test]
    fn comments_are_skipped() {
        assert_eq!(list_token_texts("a /* b /* c */ d */ / // e\r f /* unterminated"), ["a", "/", "f"]);
    }

    #[test]
    fn sign_belongs_to_a_number_only_after_an_exponent_marker() {
        assert_eq!(list_token_texts("1e-3+.5f-0x1e-0x1p+2"), ["1e-3", "+", ".5f", "-", "0x1e", "-", "0x1p+2"]);
    }
}
