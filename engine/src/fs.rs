//! Writes files without losing an input or, after a failure, the old contents.

use std::path::{Path, PathBuf};

use effuse_compiler::edit::get_param_port;
use effuse_compiler::error::{Error, Result};
use effuse_compiler::graph::Graph;
use effuse_compiler::inspect_graph;
use effuse_compiler::options::Options;
use effuse_compiler::output::resolve_target;
pub use effuse_compiler::output::{check_replaceable, write_atomically};
use serde_json::Value;

/// The files that an output must not overwrite.
#[derive(Clone, Debug, Default)]
pub struct InputFiles {
    paths: Vec<PathBuf>,
}

impl InputFiles {
    /// Collects the file of `graph`, every file that it reads with `options`, and those that `options` sets parameters to.
    pub fn collect(graph: &Graph, options: &Options) -> Self {
        Self::with_graph_files(graph, options, &inspect_graph(graph, options).files)
    }

    /// Like [`InputFiles::collect`], for a caller that has compiled the graph and has [`Plan::files`](crate::Plan).
    pub fn with_graph_files(graph: &Graph, options: &Options, files: &[PathBuf]) -> Self {
        let mut inputs = Self { paths: files.to_vec() };
        inputs.paths.push(graph.origin.path.clone());
        inputs.add_parameter_files(graph, &options.values);
        inputs
    }

    /// Adds the files that `values` bind to the image and model parameters of `graph`.
    pub(crate) fn add_parameter_files<'a>(
        &mut self,
        graph: &Graph,
        values: impl IntoIterator<Item = (&'a String, &'a Value)>,
    ) {
        for (name, value) in values {
            let is_file = get_param_port(graph, name).is_ok_and(|port| port.ty.is_file());
            if is_file && let Some(path) = value.as_str() {
                self.paths.push(graph.origin.resolve_path(path));
            }
        }
    }

    /// Fails if writing to `output` would replace an input, under whichever name or link.
    pub fn check_output(&self, output: &Path) -> Result<()> {
        let target = resolve_target(output).map_err(|error| Error::file(output, error))?;
        // Comparing opens both files, which would block on a FIFO.
        if !target.is_file() {
            return Ok(());
        }
        let is_target = |input: &&PathBuf| input.is_file() && same_file::is_same_file(input, &target).unwrap_or(false);
        match self.paths.iter().find(is_target) {
            Some(input) => Err(Error::Argument(format!(
                "the output {} would overwrite the input {}; choose another output path",
                output.display(),
                input.display()
            ))),
            None => Ok(()),
        }
    }
}
