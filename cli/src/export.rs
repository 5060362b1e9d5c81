//! `effuse export`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use effuse::export::{Format, export_with_allowed_paths};
use effuse::fs::InputFiles;

use crate::arguments::GraphArgs;

/// Writes a graph as code for another engine. It needs no GPU
#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    graph: GraphArgs,
    /// The engine to export to
    #[arg(long = "to", value_name = "TARGET", value_parser = create_format_parser())]
    format: Format,
    /// The file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Permits embedding the files under DIR that the graph names outside its own directory
    #[arg(long = "allow-directory", value_name = "DIR", value_parser = parse_directory)]
    allowed_directories: Vec<PathBuf>,
}

fn parse_directory(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    if path.is_dir() { Ok(path) } else { Err("there is no such directory") }
}

fn create_format_parser() -> impl TypedValueParser<Value = Format> {
    let find_format = |name: String| Format::ALL.into_iter().find(|format| format.as_str() == name);
    PossibleValuesParser::new(Format::ALL.map(Format::as_str))
        .try_map(move |name| find_format(name).ok_or("there is no such target"))
}

impl Export {
    pub fn run(&self) -> Result<()> {
        let (graph, options) = self.graph.open_graph()?;
        InputFiles::collect(&graph, &options).check_output(&self.output)?;
        let text = export_with_allowed_paths(&graph, self.format, &options, &self.allowed_directories)?;
        if let Some(directory) = self.output.parent() {
            std::fs::create_dir_all(directory)?;
        }
        Ok(effuse::fs::write_atomically(&self.output, text.as_bytes())?)
    }
}
