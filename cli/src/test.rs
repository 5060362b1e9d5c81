//! `effuse test`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use effuse::testing::{Report, Suite};

use crate::console::{create_engine, print_message};

/// Checks graphs against the plans, WGSL and images stored beside them
#[derive(Args)]
pub struct Test {
    /// Graph files, or directories to search
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Accepts the changes, and creates missing references
    #[arg(long)]
    update: bool,
    /// Checks only plans and WGSL, which needs no GPU
    #[arg(long)]
    compile_only: bool,
    /// Where to write index.html and junit.xml [default: effuse-report, if anything fails]
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
}

impl Test {
    pub fn run(&self) -> Result<()> {
        let engine = if self.compile_only { None } else { Some(create_engine()?) };
        let report = Suite { engine, updates_references: self.update }.run(&self.paths)?;
        print_message(&report);
        let report_directory = self.report.as_deref().unwrap_or(Path::new(Report::DEFAULT_DIRECTORY));
        // An old report is replaced too, so that it cannot be mistaken for this run's.
        if self.report.is_some() || !report.has_passed() || Report::exists_in(report_directory) {
            report.save(report_directory)?;
        }
        let index_path = report_directory.join("index.html");
        ensure!(
            report.has_passed(),
            "the tests failed; see {}, and accept changes with --update",
            index_path.display()
        );
        Ok(())
    }
}
