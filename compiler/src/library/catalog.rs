//! The set of node types that a graph can use by name.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::definition::Definition;
use super::file_cache::{FileCache, FileKind};
use super::node_file::{NodeFile, read_node_directory};
use super::node_table::NodeTable;
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::error::{Error, Result};
use crate::limits;

/// The environment variable that names a directory of nodes for [`Catalog::default`].
const NODE_DIRECTORY_VARIABLE: &str = "EFFUSE_NODES";

/// The node types that a graph can use by name: the built-in ones, and those that a host adds.
///
/// A catalog is a value. Cloning it is cheap, and changing one clone does not affect the others. Nodes are parsed on
/// first use. Clones share a cache of the node files and subgraph files that graphs refer to by path, so a host that
/// keeps one catalog parses an unchanged file only once.
///
/// Two catalogs are equal if the same files, with the same contents, were added to them.
#[derive(Clone)]
pub struct Catalog(Arc<CatalogState>);

struct CatalogState {
    extensions: Vec<Extension>,
    table: Arc<NodeTable>,
    file_cache: FileCache,
}

/// The files that one call added to a catalog.
#[derive(Clone, PartialEq)]
struct Extension {
    /// The directory from which `files` were read, or `None` for source text from the host.
    directory: Option<PathBuf>,
    files: Vec<NodeFile>,
}

impl Extension {
    /// Reads `directory`, which has no files while it cannot be listed.
    fn from_optional_directory(directory: PathBuf) -> Self {
        Self { files: read_node_directory(&directory).unwrap_or_default(), directory: Some(directory) }
    }
}

impl Catalog {
    /// Returns the built-in nodes. Unlike [`Catalog::default`], it ignores the environment.
    pub fn builtin() -> Self {
        Self::from_extensions(Vec::new())
    }

    fn from_extensions(extensions: Vec<Extension>) -> Self {
        let files = extensions.iter().flat_map(|extension| extension.files.iter().cloned());
        let table = NodeTable::with_extra_files(files.collect());
        let file_cache = FileCache::new(table.prelude.clone());
        Self(Arc::new(CatalogState { extensions, table, file_cache }))
    }

    fn with_extension(&self, extension: Extension) -> Self {
        let mut extensions = self.0.extensions.clone();
        extensions.push(extension);
        Self::from_extensions(extensions)
    }

    /// Adds the node type `name`, whose `source` is the text of a WGSL node file. It replaces any node of that name.
    ///
    /// Fails, and leaves the catalog unchanged, if `source` is not a valid node file, or if `name` is empty, is a
    /// path, or starts with `#`.
    pub fn add_node(&mut self, name: &str, source: &str) -> Result<()> {
        if name.is_empty() || name.starts_with('#') || FileKind::from_node_kind(name).is_some() {
            return Err(Error::Argument(format!(
                "`{name}` cannot name a node type: `name` must not be empty, start with #, or end in .wgsl or .json"
            )));
        }
        if source.len() > limits::MAX_NODE_FILE_BYTES {
            let limit = limits::MAX_NODE_FILE_BYTES >> 10;
            return Err(Error::Limit(format!("the source of `{name}` is over the limit of {limit} KiB; split it")));
        }
        let file = NodeFile::from_source(name, source);
        let extended = self.with_extension(Extension { directory: None, files: vec![file] });
        extended.get_definition(name)?;
        *self = extended;
        Ok(())
    }

    /// Adds the `.wgsl` files in `directory` and in its immediate subdirectories, each under its file stem. They
    /// replace any nodes of the same names. Files in a directory named `shared` extend the shared functions.
    ///
    /// Fails if `directory` cannot be listed. An invalid file is an error only for the graphs that use it.
    pub fn add_directory(&mut self, directory: impl Into<PathBuf>) -> Result<()> {
        let directory = directory.into();
        let files = read_node_directory(&directory).map_err(|error| Error::file(&directory, error))?;
        *self = self.with_extension(Extension { directory: Some(directory), files });
        Ok(())
    }

    /// Reads the added directories again. A directory that cannot be listed contributes no nodes.
    pub fn reload(&mut self) {
        let mut extensions = Vec::new();
        for extension in &self.0.extensions {
            extensions.push(match &extension.directory {
                Some(directory) => Extension::from_optional_directory(directory.clone()),
                None => extension.clone(),
            });
        }
        // An unchanged catalog keeps everything that it has parsed.
        if extensions != self.0.extensions {
            *self = Self::from_extensions(extensions);
        }
    }

    /// Returns the directories that [`Catalog::reload`] reads.
    pub fn list_directories(&self) -> impl Iterator<Item = &Path> {
        self.0.extensions.iter().filter_map(|extension| extension.directory.as_deref())
    }

    /// Returns the files that were found in the added directories.
    pub fn list_files(&self) -> impl Iterator<Item = &Path> {
        self.0.extensions.iter().flat_map(|extension| &extension.files).filter_map(NodeFile::get_disk_path)
    }

    /// Returns every node type in order of name. An invalid file yields an error.
    pub fn list_definitions(&self) -> impl Iterator<Item = Result<Arc<Definition>>> + use<> {
        let entries: Vec<_> = self.0.table.entries.values().cloned().collect();
        entries.into_iter().map(|entry| entry.get_definition())
    }

    /// Returns the node type `name`. Fails if there is none, or if its file is invalid.
    pub fn get_definition(&self, name: &str) -> Result<Arc<Definition>> {
        let entries = &self.0.table.entries;
        let Some(entry) = entries.get(name) else {
            let diagnostic =
                Diagnostic::new(DiagnosticCode::UnknownNodeType, format!("there is no node type `{name}`"))
                    .with_help("`effuse nodes` lists the node types")
                    .with_suggestion(name, entries.keys().map(AsRef::as_ref));
            return Err(diagnostic.into());
        };
        entry.get_definition()
    }

    /// Returns the path of the node type `name`, if it was read from a directory.
    pub(super) fn find_node_path(&self, name: &str) -> Option<&Path> {
        self.0.table.entries.get(name)?.file.get_disk_path()
    }

    pub(super) fn get_file_cache(&self) -> &FileCache {
        &self.0.file_cache
    }
}

impl Default for Catalog {
    /// Returns the built-in nodes, and those in the directory that the environment variable `EFFUSE_NODES` names.
    fn default() -> Self {
        let directory = std::env::var_os(NODE_DIRECTORY_VARIABLE).map(PathBuf::from);
        Self::from_extensions(directory.into_iter().map(Extension::from_optional_directory).collect())
    }
}

impl PartialEq for Catalog {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.extensions == other.0.extensions
    }
}

impl fmt::Debug for Catalog {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Catalog")
            .field("node_count", &self.0.table.entries.len())
            .field("directories", &self.list_directories().collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}
