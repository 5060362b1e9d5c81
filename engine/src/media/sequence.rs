//! The file names of an image sequence.

use std::path::Path;

/// The length of the number that is appended to a name with no pattern.
const DEFAULT_DIGIT_COUNT: usize = 4;

/// The text around a frame number, and its minimum length.
#[derive(Debug)]
pub(super) struct Numbering {
    prefix: String,
    digit_count: usize,
    suffix: String,
}

impl Numbering {
    /// Returns `None` if `path` is the name of the only file of `frame_count` frames.
    pub fn from_path(path: &Path, frame_count: u64) -> Option<Self> {
        let stem = path.file_stem()?.to_string_lossy();
        let extension = path.extension()?.to_string_lossy();
        let appended_stem = format!("{stem}_");
        let (prefix, digit_count, suffix) = match split_at_printf_pattern(&stem).or_else(|| split_at_hashes(&stem)) {
            Some(parts) => parts,
            None if frame_count > 1 => (appended_stem.as_str(), DEFAULT_DIGIT_COUNT, ""),
            None => return None,
        };
        Some(Self { prefix: prefix.to_owned(), digit_count, suffix: format!("{suffix}.{extension}") })
    }

    pub fn format_name(&self, number: u64) -> String {
        let Self { prefix, digit_count, suffix } = self;
        format!("{prefix}{number:0digit_count$}{suffix}")
    }

    /// Ignores the text around the number, which a file system may compare without regard to case.
    pub fn parse_number(&self, name: &str) -> Option<u64> {
        name.get(self.prefix.len()..name.len().checked_sub(self.suffix.len())?)?.parse().ok()
    }
}

/// Finds `%04d` or `%d`. In `50%done` and `my%20day`, the `d` starts a word and is no pattern.
fn split_at_printf_pattern(stem: &str) -> Option<(&str, usize, &str)> {
    stem.match_indices('%').find_map(|(index, _)| {
        let (digits, suffix) = stem[index + 1..].split_once('d')?;
        let digit_count = if digits.is_empty() { 0 } else { digits.parse::<u8>().ok()? };
        let is_pattern = digits.starts_with('0') || !suffix.starts_with(char::is_alphabetic);
        is_pattern.then_some((&stem[..index], digit_count.into(), suffix))
    })
}

/// Finds a run of two or more `#`.
fn split_at_hashes(stem: &str) -> Option<(&str, usize, &str)> {
    let (prefix, rest) = stem.split_at(stem.find("##")?);
    let suffix = rest.trim_start_matches('#');
    Some((prefix, rest.len() - suffix.len(), suffix))
}
