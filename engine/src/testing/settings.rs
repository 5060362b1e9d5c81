//! A project's `effuse-test.json`.

use std::path::Path;

use effuse_compiler::error::{Error, Result};
use effuse_compiler::graph::Origin;
use effuse_compiler::limits;
use serde::Deserialize;

use super::compare::Tolerance;

const SETTINGS_FILE_NAME: &str = "effuse-test.json";
const BYTE_ORDER_MARK: char = '\u{feff}';

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Settings {
    /// Whether a changed plan or WGSL passes if all of the graph's images do.
    #[serde(rename = "allow_code_changes")]
    pub allows_code_changes: bool,
    pub code_snapshot: CodeSnapshot,
    pub tolerance: Tolerance,
}

/// How much of the compiler's output is stored as a reference.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub(super) enum CodeSnapshot {
    /// The pass summary, the per-frame program, each pass's bindings, and all WGSL.
    #[default]
    #[serde(rename = "full")]
    Full,
    /// Only the pass summary.
    #[serde(rename = "summary")]
    Summary,
}

impl Settings {
    /// Reads the settings file in the nearest ancestor of `graph_path` that has one, or returns the defaults.
    pub fn load_nearest(graph_path: &Path) -> Result<Self> {
        let graph_path = graph_path.canonicalize().map_err(|error| Error::file(graph_path, error))?;
        let mut candidates = graph_path.ancestors().map(|directory| directory.join(SETTINGS_FILE_NAME));
        let Some(path) = candidates.find(|candidate| candidate.is_file()) else { return Ok(Self::default()) };
        let text = Origin::default().read_text(&path, limits::MAX_GRAPH_BYTES)?;
        serde_json::from_str(text.trim_start_matches(BYTE_ORDER_MARK)).map_err(|error| Error::file(&path, error))
    }
}
