//! The results of a test run, as terminal text, an HTML page and JUnit XML.

mod html;
mod junit;

use std::fmt;
use std::path::{Path, PathBuf};

use effuse_compiler::error::{Error, Result};
use effuse_compiler::output::{check_replaceable, write_atomically};

use super::outcome::Outcome;

const HTML_FILE_NAME: &str = "index.html";
const JUNIT_FILE_NAME: &str = "junit.xml";
/// The maximum number of lines that the terminal shows for one check. The HTML page has all of them.
const MAX_PRINTED_LINE_COUNT: usize = 40;

/// The checks of a test run.
#[derive(Debug, Default)]
pub struct Report {
    /// The checks, with those of each graph adjacent.
    pub checks: Vec<Check>,
}

/// The comparison of one output of a graph with its reference.
#[derive(Debug)]
pub struct Check {
    /// The path of the graph's file.
    pub graph_path: PathBuf,
    /// The output that was compared, such as `WGSL` or `image preview`.
    pub name: String,
    /// The result of the comparison.
    pub outcome: Outcome,
}

impl Check {
    pub(super) fn new(graph_path: &Path, name: impl Into<String>, outcome: Outcome) -> Self {
        Self { graph_path: graph_path.to_owned(), name: name.into(), outcome }
    }
}

impl Report {
    /// The directory in which a report is saved unless the user specifies another.
    pub const DEFAULT_DIRECTORY: &str = "effuse-report";

    /// Returns whether every check passed.
    pub fn has_passed(&self) -> bool {
        self.checks.iter().all(|check| check.outcome.is_pass())
    }

    /// Returns whether a report has been saved in `directory`.
    pub fn exists_in(directory: &Path) -> bool {
        std::fs::read_to_string(directory.join(JUNIT_FILE_NAME)).is_ok_and(|xml| xml.contains(junit::SIGNATURE))
    }

    /// Writes `index.html`, which is self-contained, and `junit.xml` to `directory`.
    ///
    /// # Errors
    ///
    /// Fails if a file cannot be written, or if one of that name exists and is not part of an earlier report.
    pub fn save(&self, directory: &Path) -> Result<()> {
        let html_path = directory.join(HTML_FILE_NAME);
        let junit_path = directory.join(JUNIT_FILE_NAME);
        check_replaceable(&html_path, |page| page.contains(html::SIGNATURE))?;
        check_replaceable(&junit_path, |xml| xml.contains(junit::SIGNATURE))?;
        std::fs::create_dir_all(directory).map_err(|error| Error::file(directory, error))?;
        write_atomically(&html_path, html::format_page(self)?.as_bytes())?;
        write_atomically(&junit_path, junit::format_document(self).as_bytes())
    }

    fn iter_failures(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(|check| !check.outcome.is_pass())
    }

    fn format_totals(&self) -> String {
        let failed_count = self.iter_failures().count();
        let updated_count = self.checks.iter().filter(|check| matches!(check.outcome, Outcome::Updated)).count();
        let passed_count = self.checks.len() - failed_count - updated_count;
        let graph_count = self.checks.chunk_by(|first, second| first.graph_path == second.graph_path).count();
        let noun = if graph_count == 1 { "graph" } else { "graphs" };
        format!("{passed_count} passed, {failed_count} failed, {updated_count} updated, in {graph_count} {noun}")
    }
}

/// Lists the checks that failed or changed, and then the totals.
impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for Check { graph_path, name, outcome } in &self.checks {
            if matches!(outcome, Outcome::Unchanged) {
                continue;
            }
            let status = if outcome.is_pass() { "ok" } else { "FAIL" };
            let text = format!("{status:4} {}, {name}: {outcome}", graph_path.display());
            for line in text.lines().take(MAX_PRINTED_LINE_COUNT) {
                writeln!(formatter, "{line}")?;
            }
            let omitted_count = text.lines().skip(MAX_PRINTED_LINE_COUNT).count();
            if omitted_count > 0 {
                writeln!(formatter, "... and {omitted_count} more lines, in the report")?;
            }
        }
        formatter.write_str(&self.format_totals())
    }
}

/// Escapes `text` for HTML and XML. Characters that XML cannot represent become U+FFFD.
fn escape_markup(text: &str) -> String {
    let is_illegal = |character: char| match character {
        '\n' => false,
        '\u{fffe}' | '\u{ffff}' => true,
        _ => character.is_control(),
    };
    v_htmlescape::escape(&text.replace(is_illegal, "\u{fffd}")).to_string()
}
