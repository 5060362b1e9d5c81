//! Compares generated text with a committed file, or updates the file.

use std::io::ErrorKind;
use std::path::Path;

use effuse_compiler::output::write_atomically;

use crate::support::{TempDirectory, assert_contains_all};

/// Returns a diff unless the file at `path` holds `actual`. With `EFFUSE_UPDATE=1`, writes `actual` to it.
pub fn check_snapshot(path: &Path, actual: &str) -> Result<(), String> {
    let is_updating = std::env::var_os("EFFUSE_UPDATE").is_some_and(|value| value == "1");
    compare_or_update(path, actual, is_updating)
}

fn compare_or_update(path: &Path, actual: &str, is_updating: bool) -> Result<(), String> {
    let expected = match std::fs::read_to_string(path) {
        Ok(text) => text,
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        Err(error) => panic!("{}: {error}", path.display()),
    };
    if expected == actual {
        return Ok(());
    }
    if is_updating {
        return write_atomically(path, actual.as_bytes()).map_err(|error| error.to_string());
    }
    let diff = similar::TextDiff::from_lines(expected.as_str(), actual);
    Err(format!("{} is out of date; `EFFUSE_UPDATE=1` accepts this change:\n{}", path.display(), diff.unified_diff()))
}

#[test]
fn a_missing_or_stale_snapshot_fails_until_it_is_updated() {
    let directory = TempDirectory::new();
    let path = directory.get_path("snapshot.md");
    assert_contains_all(&compare_or_update(&path, "old\n", false).unwrap_err(), &["snapshot.md", "+old"]);
    assert!(!path.exists());

    assert_eq!(compare_or_update(&path, "old\n", true), Ok(()));
    assert_eq!(compare_or_update(&path, "old\n", false), Ok(()));
    assert_contains_all(&compare_or_update(&path, "new\n", false).unwrap_err(), &["-old", "+new"]);
    assert_eq!(directory.read_text("snapshot.md"), "old\n");
}
