//! `effuse check`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use effuse::Options;

use crate::console::process_all;

/// Reports every error in graphs. It needs no GPU
#[derive(Args)]
pub struct Check {
    /// Graph files, or shipped graphs by name
    #[arg(required = true, value_name = "GRAPH")]
    paths: Vec<PathBuf>,
}

impl Check {
    pub fn run(&self) -> Result<()> {
        process_all(&self.paths, check_graph)
    }
}

fn check_graph(path: &Path) -> Result<()> {
    let graph = effuse::open(path)?;
    effuse::compile(&graph, &Options::default().with_required_defaults(true))?;
    Ok(())
}
