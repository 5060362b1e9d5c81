//! The source files of a catalog.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};

use super::definition::CUSTOM_CATEGORY;
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::graph::Origin;
use crate::limits;

/// The files of this category belong to the prelude, and define no nodes.
const PRELUDE_CATEGORY: &str = "shared";

/// A WGSL file that defines a node or extends the prelude.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct NodeFile {
    /// The file's stem.
    pub name: Cow<'static, str>,
    /// The name of the file's directory.
    pub category: Cow<'static, str>,
    pub provenance: Provenance,
    /// The source text, or the reason why the file cannot be read.
    pub text: Result<Cow<'static, str>, Vec<Diagnostic>>,
}

/// Where a [`NodeFile`] came from.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Provenance {
    BuiltIn,
    /// The host passed its text.
    Host,
    Disk(PathBuf),
}

impl NodeFile {
    /// Creates the file of a node whose `source` the host has passed.
    pub fn from_source(name: &str, source: &str) -> Self {
        Self {
            name: name.to_owned().into(),
            category: CUSTOM_CATEGORY.into(),
            provenance: Provenance::Host,
            text: Ok(source.to_owned().into()),
        }
    }

    /// Reads `path`. A failure is kept in `text`, so that it affects only the graphs that use this node.
    fn from_disk(path: PathBuf) -> Self {
        let name = path.file_stem().unwrap_or_default();
        let category = path.parent().and_then(Path::file_name).unwrap_or_default();
        let text = Origin::default().read_text(&path, limits::MAX_NODE_FILE_BYTES);
        Self {
            name: name.to_string_lossy().into_owned().into(),
            category: category.to_string_lossy().into_owned().into(),
            text: text.map(Cow::Owned).map_err(Error::into_diagnostics),
            provenance: Provenance::Disk(path),
        }
    }

    /// Whether the file is not built in.
    pub fn is_user_defined(&self) -> bool {
        self.provenance != Provenance::BuiltIn
    }

    /// Returns the text of a readable file that belongs to the prelude.
    pub fn get_prelude_text(&self) -> Option<&str> {
        if self.category == PRELUDE_CATEGORY { self.text.as_deref().ok() } else { None }
    }

    /// Returns the path of a file that was read from disk.
    pub fn get_disk_path(&self) -> Option<&Path> {
        match &self.provenance {
            Provenance::Disk(path) => Some(path),
            Provenance::BuiltIn | Provenance::Host => None,
        }
    }

    /// Returns the path that diagnostics show for this file.
    pub fn get_display_path(&self) -> PathBuf {
        match &self.provenance {
            Provenance::BuiltIn => format!("library:/{}/{}.wgsl", self.category, self.name).into(),
            Provenance::Host => format!("{}.wgsl", self.name).into(),
            Provenance::Disk(path) => path.clone(),
        }
    }
}

/// Returns the files that are embedded in the program.
pub(super) fn list_builtin_files() -> impl Iterator<Item = NodeFile> {
    effuse_shaders::files().map(|(category, name, text)| NodeFile {
        name: name.into(),
        category: category.into(),
        provenance: Provenance::BuiltIn,
        text: Ok(text.into()),
    })
}

/// Reads the `.wgsl` files in the immediate subdirectories of `directory`, and then those in `directory` itself.
pub(super) fn read_node_directory(directory: &Path) -> io::Result<Vec<NodeFile>> {
    let top_level_paths = list_directory(directory)?;
    // Listing fails for the paths that are not directories.
    let mut paths: Vec<PathBuf> =
        top_level_paths.iter().filter_map(|path| list_directory(path).ok()).flatten().collect();
    paths.extend(top_level_paths);
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "wgsl"));
    Ok(paths.into_iter().map(NodeFile::from_disk).collect())
}

/// Returns the sorted paths of the entries of `directory`.
fn list_directory(directory: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in directory.read_dir()? {
        paths.push(entry?.path());
    }
    paths.sort();
    Ok(paths)
}
