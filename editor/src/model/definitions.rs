//! Node definitions, resolved ahead of drawing so that panels need no mutable access to the library.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use effuse::library::{Definition, Library};
use effuse::{Catalog, Graph};

/// The definitions of the node types that one scope uses.
#[derive(Debug, Default)]
pub struct ScopeDefinitions {
    /// The value is `None` for a type that is unknown or fails to load.
    by_kind: HashMap<String, Option<Arc<Definition>>>,
}

impl ScopeDefinitions {
    /// Loads the type of each node in `scope`. `file` is the root graph of the file that contains `scope`.
    pub fn load(scope: &Graph, file: &Graph, library: &mut Library) -> Self {
        let mut by_kind = HashMap::new();
        for node in scope.nodes.values() {
            if !by_kind.contains_key(&node.kind) {
                by_kind.insert(node.kind.clone(), library.load_definition(&node.kind, file).ok());
            }
        }
        Self { by_kind }
    }

    pub fn get_definition(&self, kind: &str) -> Option<&Arc<Definition>> {
        self.by_kind.get(kind)?.as_ref()
    }
}

/// A catalog with the list of all its node types, which is parsed on first use.
#[derive(Debug)]
pub struct CatalogListing {
    catalog: Catalog,
    entries: OnceLock<Vec<CatalogEntry>>,
}

/// A node type, or the error message of a node file that fails to load.
pub type CatalogEntry = Result<Arc<Definition>, String>;

impl CatalogListing {
    pub fn new(catalog: Catalog) -> Self {
        Self { catalog, entries: OnceLock::new() }
    }

    pub fn get_catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// Returns the entries in order of name. The first call parses every node file.
    pub fn load_entries(&self) -> &[CatalogEntry] {
        self.entries.get_or_init(|| {
            let results = self.catalog.list_definitions();
            results.map(|result| result.map_err(|error| error.to_string())).collect()
        })
    }
}
