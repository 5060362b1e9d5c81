//! Exports a graph to another engine or to a web page.

use std::path::PathBuf;

use effuse_compiler::error::Result;
use effuse_compiler::export::FileAccess;
pub use effuse_compiler::export::{Format, find_external_files};
use effuse_compiler::graph::Graph;
use effuse_compiler::options::Options;

use crate::media::video::convert_for_browser;

/// Returns the text of one file. The error for a graph that `format` cannot express names the formats that can.
///
/// It is an error if the text would embed a file from outside the graph's directory that `options.values` does not
/// name: a graph that came from someone else could otherwise publish any of the user's files.
pub fn export(graph: &Graph, format: Format, options: &Options) -> Result<String> {
    export_with_allowed_paths(graph, format, options, &[])
}

/// Like [`export`], but may also embed the files in `allowed_paths`, and those under the directories in it.
pub fn export_with_allowed_paths(
    graph: &Graph,
    format: Format,
    options: &Options,
    allowed_paths: &[PathBuf],
) -> Result<String> {
    let access = FileAccess { allowed_paths, convert_video: convert_for_browser };
    effuse_compiler::export::export(graph, format, options, &access)
}
