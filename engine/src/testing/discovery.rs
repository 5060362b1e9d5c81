//! Finds the graph files under a set of paths.

use std::path::{Path, PathBuf};

use effuse_compiler::error::{Error, Result};
use effuse_compiler::graph::Origin;
use effuse_compiler::limits;
use walkdir::{DirEntry, WalkDir};

use super::references::References;

/// Directories of generated or downloaded files, which may hold copies of graphs.
const EXCLUDED_DIRECTORIES: [&str; 3] = ["node_modules", "references", "target"];

/// Returns the files in `paths`, and the graphs under the directories in `paths`, each once. Fails if there are none.
pub(super) fn find_graph_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut graph_paths: Vec<PathBuf> = Vec::new();
    for root in paths {
        for entry in WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_searched) {
            let entry = entry.map_err(|error| Error::file(root, error))?;
            let is_root = entry.depth() == 0;
            let path = entry.path().strip_prefix(".").unwrap_or(entry.path());
            let is_duplicate = graph_paths.iter().any(|existing| existing == path);
            if path.is_file() && !is_duplicate && (is_root || is_graph_file(path)) {
                graph_paths.push(if is_root { root.clone() } else { path.to_owned() });
            }
        }
    }
    match paths.first() {
        Some(root) if graph_paths.is_empty() => Err(Error::file(root, "there are no graphs to test")),
        _ => Ok(graph_paths),
    }
}

fn is_searched(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_excluded = name.starts_with('.') || EXCLUDED_DIRECTORIES.contains(&name.as_ref());
    entry.depth() == 0 || !is_excluded
}

fn is_graph_file(path: &Path) -> bool {
    let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    is_json && (References::exist_for(path) || has_version_key(path))
}

/// Searches the text for `"effuse": <digit>`. It does not parse, so that a graph with a syntax error fails its test
/// and is not skipped.
fn has_version_key(path: &Path) -> bool {
    let Ok(text) = Origin::default().read_text(path, limits::MAX_GRAPH_BYTES) else { return false };
    for after_key in text.split("\"effuse\"").skip(1) {
        if let Some(value) = after_key.trim_start().strip_prefix(':')
            && value.trim_start().starts_with(|character: char| character.is_ascii_digit())
        {
            return true;
        }
    }
    false
}
