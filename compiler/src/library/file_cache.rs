//! Caches the node files and subgraph files that graphs refer to by path, across compilations.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::definition::{CUSTOM_CATEGORY, Definition};
use crate::error::Result;
use crate::frontend::wgsl::{NodeSource, Prelude, parse_node};
use crate::graph::{Graph, Origin};
use crate::limits;

/// The kinds of file that a node's `type` can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FileKind {
    WgslNode,
    Subgraph,
}

impl FileKind {
    /// Returns the kind of file that the node type `kind` names, or `None` if it is not a path.
    pub fn from_node_kind(kind: &str) -> Option<Self> {
        if kind.starts_with('#') {
            return None;
        }
        let extension = Path::new(kind).extension()?;
        if extension.eq_ignore_ascii_case("wgsl") {
            Some(Self::WgslNode)
        } else if extension.eq_ignore_ascii_case("json") {
            Some(Self::Subgraph)
        } else {
            None
        }
    }

    fn get_max_byte_count(self) -> usize {
        match self {
            Self::WgslNode => limits::MAX_NODE_FILE_BYTES,
            Self::Subgraph => limits::MAX_GRAPH_BYTES,
        }
    }
}

/// The most recently parsed version of each file. A file is read on every load, and parsed only if its text changed.
pub(super) struct FileCache {
    prelude: Arc<Prelude>,
    files: Mutex<FxHashMap<PathBuf, CachedFile>>,
}

struct CachedFile {
    text: String,
    definition: Arc<Definition>,
}

impl FileCache {
    /// Creates an empty cache of files that are parsed with `prelude`.
    pub fn new(prelude: Arc<Prelude>) -> Self {
        Self { prelude, files: Mutex::default() }
    }

    /// Returns the definition in the file at `origin.path`.
    pub fn load_definition(&self, kind: FileKind, origin: Origin) -> Result<Arc<Definition>> {
        let text = origin.read_text(&origin.path, kind.get_max_byte_count())?;
        if let Some(definition) = self.find_cached_definition(&origin, &text) {
            return Ok(definition);
        }
        // The lock is not held while parsing, so that threads do not wait for each other.
        let path = origin.path.clone();
        let definition = Arc::new(self.parse_definition(kind, origin, &text)?);
        self.lock_files().insert(path, CachedFile { text, definition: definition.clone() });
        Ok(definition)
    }

    fn find_cached_definition(&self, origin: &Origin, text: &str) -> Option<Arc<Definition>> {
        let files = self.lock_files();
        let file = files.get(&origin.path).filter(|file| file.text == text)?;
        // A subgraph reads its own files through the reader that it was loaded with.
        if file.definition.as_subgraph().is_some_and(|graph| !Arc::ptr_eq(&graph.origin.reader, &origin.reader)) {
            return None;
        }
        Some(file.definition.clone())
    }

    fn parse_definition(&self, kind: FileKind, origin: Origin, text: &str) -> Result<Definition> {
        let name = origin.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        match kind {
            FileKind::WgslNode => {
                let node = parse_node(NodeSource { path: &origin.path, text, is_user_defined: true }, &self.prelude)?;
                Ok(Definition::from_parsed_node(&name, CUSTOM_CATEGORY, node))
            }
            FileKind::Subgraph => Ok(Definition::from_graph(&name, Graph::parse_from(text, origin)?)),
        }
    }

    fn lock_files(&self) -> MutexGuard<'_, FxHashMap<PathBuf, CachedFile>> {
        // Every update is a single insertion, so a poisoned map is still consistent.
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
