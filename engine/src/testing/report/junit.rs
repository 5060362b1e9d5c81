//! JUnit XML, which CI systems read: one `testcase` element for each check.

use super::{Check, Report, escape_markup};

/// The start of the `testsuite` element, by which the file of an earlier report is recognized.
pub(super) const SIGNATURE: &str = "<testsuite name=\"effuse\"";

pub(super) fn format_document(report: &Report) -> String {
    let check_count = report.checks.len();
    let failure_count = report.iter_failures().count();
    let test_cases: String = report.checks.iter().map(format_test_case).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n\
         {SIGNATURE} tests=\"{check_count}\" failures=\"{failure_count}\">\n\
         {test_cases}</testsuite>\n</testsuites>\n"
    )
}

fn format_test_case(check: &Check) -> String {
    let graph_path = escape_markup(&check.graph_path.to_string_lossy());
    let check_name = escape_markup(&check.name);
    let mut xml = format!("<testcase classname=\"{graph_path}\" name=\"{check_name}\">");
    if !check.outcome.is_pass() {
        let description = escape_markup(&check.outcome.to_string());
        let summary = description.lines().next().unwrap_or_default();
        xml += &format!("<failure message=\"{summary}\">{description}</failure>");
    }
    xml + "</testcase>\n"
}
