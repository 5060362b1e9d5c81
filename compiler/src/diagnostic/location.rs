//! Source locations.

use std::ops::Range;
use std::path::{Path, PathBuf};

/// A line is cut this many bytes before and after the start of a span, since a minified file is one long line.
const MAX_CONTEXT_LENGTH: usize = 120;

/// A span within one line of a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    /// The path of the file.
    pub file: PathBuf,
    /// The line number, from 1.
    pub line: usize,
    /// The column number in characters, from 1.
    pub column: usize,
    /// The part of the line around the span.
    pub(super) excerpt: String,
    /// The byte range in `excerpt`.
    pub(super) span: Range<usize>,
}

impl Location {
    /// Locates the byte range `span` of `source`, which is the text of `file`.
    pub(crate) fn new(file: &Path, source: &str, span: Range<usize>) -> Self {
        let start = source.floor_char_boundary(span.start.min(source.trim_end().len()));
        let line_start = source[..start].rfind('\n').map_or(0, |newline_offset| newline_offset + 1);
        let line_end = source[start..].find(['\r', '\n']).map_or(source.len(), |length| start + length);
        let excerpt_start = source.floor_char_boundary(line_start.max(start.saturating_sub(MAX_CONTEXT_LENGTH)));
        let excerpt_end = source.floor_char_boundary(line_end.min(start + MAX_CONTEXT_LENGTH));
        let end = source.floor_char_boundary(span.end.clamp(start, excerpt_end));
        Self {
            file: file.to_owned(),
            line: source[..start].bytes().filter(|&byte| byte == b'\n').count() + 1,
            column: source[line_start..start].chars().count() + 1,
            excerpt: source[excerpt_start..excerpt_end].to_owned(),
            span: start - excerpt_start..end - excerpt_start,
        }
    }
}
