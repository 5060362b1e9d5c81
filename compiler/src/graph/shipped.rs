//! The graphs and images that the feature `shipped` embeds in the program.

use std::path::Path;

/// The first component of the path of every shipped file.
pub(super) const SHIPPED_PREFIX: &str = "shipped:";

/// The path, relative to [`SHIPPED_PREFIX`], and the contents of each shipped file.
#[cfg(feature = "shipped")]
static SHIPPED_FILES: &[(&str, &[u8])] = effuse_graphs::FILES;
#[cfg(not(feature = "shipped"))]
static SHIPPED_FILES: &[(&str, &[u8])] = &[];

/// Returns the contents of the shipped file at `relative_path`.
pub(super) fn find_shipped_file(relative_path: &Path) -> Option<&'static [u8]> {
    let (_, contents) = SHIPPED_FILES.iter().find(|(path, _)| Path::new(path) == relative_path)?;
    Some(contents)
}

/// Returns the names that `Graph::shipped` accepts.
pub fn list_shipped_graphs() -> impl Iterator<Item = &'static str> {
    SHIPPED_FILES.iter().filter_map(|(path, _)| path.strip_suffix(".json")).filter(|name| !name.contains('/'))
}
