//! Regression tests for graphs: compares their plans, WGSL and images with references that are stored beside them.
//!
//! ```no_run
//! #[test]
//! fn effects_look_the_same() {
//!     effuse::testing::assert_unchanged("effects");
//! }
//! ```
//!
//! [`assert_unchanged`] is the short form. [`Suite::run`] returns a [`Report`] of every [`Check`], and [`Difference`]
//! compares any two images.
#![allow(clippy::test_attr_in_doctest)]

mod cases;
mod compare;
mod discovery;
mod outcome;
mod references;
mod report;
mod settings;
mod suite;

use std::path::Path;

pub use compare::{Difference, Tolerance};
use effuse_compiler::error::Result;
pub use outcome::{ImageChange, Outcome};
pub use report::{Check, Report};
pub use suite::Suite;

use crate::gpu::Engine;

/// Asserts that every graph under `path` matches its references.
///
/// With `EFFUSE_UPDATE=1` in the environment, it writes the references that are missing or differ.
///
/// # Panics
///
/// Panics with a diff if a check fails, after saving a report in [`Report::DEFAULT_DIRECTORY`]. Also panics if there
/// is no adapter, or no graph under `path`.
#[track_caller]
pub fn assert_unchanged(path: impl AsRef<Path>) {
    match run_default_suite(path.as_ref()) {
        Ok(report) => assert!(report.has_passed(), "{report}\nSee {}/index.html", Report::DEFAULT_DIRECTORY),
        Err(error) => panic!("{error}"),
    }
}

fn run_default_suite(path: &Path) -> Result<Report> {
    let updates_references = std::env::var_os("EFFUSE_UPDATE").is_some_and(|value| value == "1");
    let suite = Suite { engine: Some(Engine::headless()?), updates_references };
    let report = suite.run(&[path.to_owned()])?;
    if !report.has_passed() {
        report.save(Path::new(Report::DEFAULT_DIRECTORY))?;
    }
    Ok(report)
}
