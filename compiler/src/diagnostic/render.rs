//! Formats a diagnostic as text, with its source line and a marker under the span.

use std::ops::Range;

use codespan_reporting::diagnostic::{Diagnostic, Label};
use codespan_reporting::files::{Error, Files};
use codespan_reporting::term::{self, Chars, Config};

use super::location::Location;

pub(super) fn render_report(title: &str, location: Option<&Location>, help: Option<&str>) -> Result<String, Error> {
    let mut report = Diagnostic::error().with_message(title);
    report.labels.extend(location.map(|location| Label::primary((), location.span.clone())));
    report.notes.extend(help.map(|help| format!("help: {help}")));
    let config = Config { chars: Chars::ascii(), ..Config::default() };
    let text = term::emit_into_string(&config, &Excerpt(location), &report)?;
    // The text quotes the user's file, whose escape sequences must not reach a terminal.
    Ok(text.replace(|character: char| character.is_control() && character != '\n', "\u{fffd}"))
}

/// Presents the excerpt of a location as a file of one line, with the line and column numbers of the real file.
struct Excerpt<'a>(Option<&'a Location>);

impl Excerpt<'_> {
    fn get_location(&self) -> Result<&Location, Error> {
        self.0.ok_or(Error::FileMissing)
    }
}

impl<'a> Files<'a> for Excerpt<'_> {
    type FileId = ();
    type Name = std::path::Display<'a>;
    type Source = &'a str;

    fn name(&'a self, (): ()) -> Result<Self::Name, Error> {
        Ok(self.get_location()?.file.display())
    }

    fn source(&'a self, (): ()) -> Result<&'a str, Error> {
        Ok(&self.get_location()?.excerpt)
    }

    fn line_index(&'a self, (): (), _byte_index: usize) -> Result<usize, Error> {
        Ok(0)
    }

    fn line_number(&'a self, (): (), _line_index: usize) -> Result<usize, Error> {
        Ok(self.get_location()?.line)
    }

    fn column_number(&'a self, (): (), _line_index: usize, _byte_index: usize) -> Result<usize, Error> {
        Ok(self.get_location()?.column)
    }

    fn line_range(&'a self, (): (), _line_index: usize) -> Result<Range<usize>, Error> {
        Ok(0..self.get_location()?.excerpt.len())
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    fn render_at(source: &str, word: &str) -> String {
        let start = source.find(word).unwrap();
        let location = Location::new(Path::new("graph.json"), source, start..start + word.len());
        render_report("no such node", Some(&location), Some("rename it")).unwrap()
    }

    #[test]
    fn report_marks_the_span_in_its_line() {
        let expected = "\
error: no such node
  --> graph.json:2:9
  |
2 |   \"é\": \"@typo\"
  |         ^^^^^
  |
  = help: rename it";
        assert_eq!(render_at("{\r\n  \"é\": \"@typo\"\r\n}", "@typo").trim_end(), expected);
    }

    #[test]
    fn long_line_is_cut_and_keeps_its_column() {
        let padding = "x".repeat(5000);
        let report = render_at(&format!("{padding}@typo{padding}"), "@typo");
        assert!(report.contains("graph.json:1:5001"), "{report}");
        assert!(report.len() < 600, "{report}");
    }

    #[test]
    fn escape_sequences_are_replaced() {
        assert!(!render_at("\u{1b}[2J @typo", "@typo").contains('\u{1b}'));
    }
}
