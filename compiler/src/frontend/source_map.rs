//! Recovers from the source text what naga's IR does not keep: locations in the user's file, and the exact values of
//! float literals.

use std::ops::Range;
use std::path::PathBuf;

use crate::diagnostic::Location;

/// Maps a program's spans and literals back to its source.
#[derive(Debug)]
pub(crate) struct SourceMap {
    /// `None` for built-in nodes and expressions, whose lines would not help the user of the node.
    pub user_file: Option<UserFile>,
    pub float_literals: FloatLiterals,
}

/// The part of a parsed text that came from a user's file, as opposed to the prelude.
#[derive(Debug)]
pub(crate) struct UserFile {
    pub path: PathBuf,
    pub text: String,
    /// The byte offset of `text` in the text that naga parsed.
    pub offset: usize,
}

impl SourceMap {
    /// Returns the location of `span`, if it starts in the user's file.
    pub fn locate_span(&self, span: naga::Span) -> Option<Location> {
        let file = self.user_file.as_ref()?;
        let Range { start, end } = span.to_range()?;
        if !(file.offset..file.offset + file.text.len()).contains(&start) {
            return None;
        }
        Some(Location::new(&file.path, &file.text, start - file.offset..end - file.offset))
    }
}

const MANTISSA_MASK: u32 = (1 << 23) - 1;
/// An f32 whose low mantissa bits are zero, such as 1 or 0.375, is taken to be exact.
const LOW_BITS_MASK: u32 = (1 << 8) - 1;

/// The float literals of a source text that an f32 cannot represent, sorted by their f32 mantissas.
///
/// naga keeps only the nearest f32 of a literal. Per-frame values are f64, and `TAU * time` drifts within hours if
/// `TAU` has lost its digits.
#[derive(Debug)]
pub(crate) struct FloatLiterals(Vec<f64>);

impl FromIterator<f64> for FloatLiterals {
    fn from_iter<I: IntoIterator<Item = f64>>(literals: I) -> Self {
        let mut literals: Vec<f64> = literals.into_iter().filter(|&literal| is_inexact(literal as f32)).collect();
        literals.sort_by_key(|&literal| get_mantissa(literal as f32));
        Self(literals)
    }
}

impl FloatLiterals {
    /// Returns the f64 that naga rounded to `rounded`: a literal, or a literal times a power of two, as in
    /// `-0.5 * TAU`.
    ///
    /// The result always rounds to `rounded`, and is `rounded` itself if the source is ambiguous.
    pub fn recover_f64_literal(&self, rounded: f32) -> f64 {
        let mantissa = get_mantissa(rounded);
        let start = self.0.partition_point(|&literal| get_mantissa(literal as f32) < mantissa);
        let end = self.0.partition_point(|&literal| get_mantissa(literal as f32) <= mantissa);
        let same_mantissa = &self.0[start..end];

        // A literal of the same magnitude takes precedence over those that must be scaled.
        let has_same_magnitude = |literal: f64| literal as f32 == rounded.abs();
        let allows_scaling = !same_mantissa.iter().any(|&literal| has_same_magnitude(literal));
        let mut candidates = same_mantissa
            .iter()
            .filter(|&&literal| allows_scaling || has_same_magnitude(literal))
            .map(|&literal| literal * (f64::from(rounded) / f64::from(literal as f32)));
        match candidates.next() {
            Some(first) if first as f32 == rounded && candidates.all(|other| other == first) => first,
            _ => rounded.into(),
        }
    }
}

fn is_inexact(value: f32) -> bool {
    value.is_normal() && value.to_bits() & LOW_BITS_MASK != 0
}

fn get_mantissa(value: f32) -> u32 {
    value.to_bits() & MANTISSA_MASK
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;

    #[test]
    fn literal_is_recovered_after_scaling_by_a_power_of_two() {
        let literals = FloatLiterals::from_iter([TAU, 0.1]);
        assert_eq!(literals.recover_f64_literal(0.1), 0.1);
        assert_eq!(literals.recover_f64_literal(-0.5 * TAU as f32), -0.5 * TAU);
        assert_eq!(literals.recover_f64_literal(0.3), f64::from(0.3_f32));
    }

    #[test]
    fn ambiguous_literal_keeps_its_f32_value() {
        let literals = FloatLiterals::from_iter([0.1, 0.100_000_001]);
        assert_eq!(literals.recover_f64_literal(0.1), f64::from(0.1_f32));
    }

    #[test]
    fn span_is_located_only_inside_the_user_file() {
        let user_file = UserFile { path: "node.wgsl".into(), text: "one\ntwo\n".into(), offset: 10 };
        let source_map = SourceMap { user_file: Some(user_file), float_literals: FloatLiterals::from_iter([]) };
        let find_line = |start, end| source_map.locate_span(naga::Span::new(start, end)).map(|location| location.line);
        assert_eq!([find_line(2, 5), find_line(14, 17), find_line(18, 20)], [None, Some(2), None]);
    }
}
