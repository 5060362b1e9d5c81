//! `effuse fmt`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use effuse::Graph;

use crate::console::process_all;

/// Rewrites graph files in their canonical form, losing nothing
#[derive(Args)]
pub struct Fmt {
    /// Graph files
    #[arg(required = true, value_name = "GRAPH")]
    paths: Vec<PathBuf>,
    /// Changes nothing, and fails if a file is not in that form
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub fn run(&self) -> Result<()> {
        process_all(&self.paths, if self.check { check_format } else { format_file })
    }
}

fn check_format(path: &Path) -> Result<()> {
    let graph = Graph::load(path)?;
    // Git may have checked the file out with CRLF line endings.
    let text = graph.origin.get_text().unwrap_or_default().replace("\r\n", "\n");
    ensure!(graph.to_json() == text, "{} is not formatted; run `effuse fmt` on it", path.display());
    Ok(())
}

fn format_file(path: &Path) -> Result<()> {
    let graph = Graph::load(path)?;
    if graph.origin.get_text() != Some(&graph.to_json()) {
        graph.save(path)?;
    }
    Ok(())
}
