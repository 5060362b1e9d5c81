//! The index of a catalog's nodes, each of which is parsed on first use.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, OnceLock};

use super::definition::{Body, Definition};
use super::node_file::{NodeFile, list_builtin_files};
use crate::diagnostic::Diagnostic;
use crate::error::{Error, Result};
use crate::frontend::wgsl::{NodeSource, Prelude, parse_node};
use crate::graph::{Node, Type};
use crate::port::Port;

/// Every catalog shares these entries unless it changes the prelude, so a process parses each built-in node once.
static BUILTIN_TABLE: LazyLock<Arc<NodeTable>> =
    LazyLock::new(|| Arc::new(NodeTable::from_files(list_builtin_files())));

/// Nodes by name, and the prelude that they use.
#[derive(Clone)]
pub(super) struct NodeTable {
    pub prelude: Arc<Prelude>,
    pub entries: BTreeMap<Cow<'static, str>, Arc<NodeEntry>>,
}

impl NodeTable {
    /// Returns the built-in nodes, extended by `files`. A later file replaces an earlier one of the same name.
    pub fn with_extra_files(files: Vec<NodeFile>) -> Arc<Self> {
        if files.is_empty() {
            return BUILTIN_TABLE.clone();
        }
        // Another prelude can change the meaning of the built-in nodes too.
        if files.iter().any(|file| file.get_prelude_text().is_some()) {
            return Arc::new(Self::from_files(list_builtin_files().chain(files)));
        }
        let mut table = Self::clone(&BUILTIN_TABLE);
        table.insert_nodes(files);
        Arc::new(table)
    }

    fn from_files(files: impl Iterator<Item = NodeFile>) -> Self {
        let mut prelude = Prelude::default();
        let mut node_files = Vec::new();
        for file in files {
            match file.get_prelude_text() {
                Some(text) => prelude.add_file(text, file.is_user_defined()),
                None => node_files.push(file),
            }
        }
        let mut table = Self { prelude: Arc::new(prelude), entries: BTreeMap::new() };
        table.insert_nodes(node_files);
        table
    }

    fn insert_nodes(&mut self, files: Vec<NodeFile>) {
        for file in files {
            let entry = NodeEntry { file, prelude: self.prelude.clone(), definition: OnceLock::new() };
            self.entries.insert(entry.file.name.clone(), Arc::new(entry));
        }
    }
}

/// A node of a catalog.
pub(super) struct NodeEntry {
    pub file: NodeFile,
    prelude: Arc<Prelude>,
    /// Parsed on first use, so that a compilation parses only the node types in its graph.
    definition: OnceLock<Result<Arc<Definition>, Vec<Diagnostic>>>,
}

impl NodeEntry {
    /// Returns the node's definition, and parses it on the first call.
    pub fn get_definition(&self) -> Result<Arc<Definition>> {
        self.definition.get_or_init(|| self.parse_definition().map(Arc::new)).clone().map_err(Error::Graph)
    }

    fn parse_definition(&self) -> Result<Definition, Vec<Diagnostic>> {
        let file = &self.file;
        let source = NodeSource {
            path: &file.get_display_path(),
            text: file.text.as_ref().map_err(Clone::clone)?,
            is_user_defined: file.is_user_defined(),
        };
        let node = parse_node(source, &self.prelude).map_err(|diagnostic| vec![diagnostic])?;
        let mut definition = Definition::from_parsed_node(&file.name, &file.category, node);
        // The compiler implements these two nodes. Their files supply only documentation and ports.
        match &*file.name {
            Node::EXPRESSION_KIND => {
                definition.inputs = vec![create_code_port()];
                definition.body = Body::Expression;
            }
            Node::PREVIOUS_FRAME_KIND => definition.body = Body::PreviousFrame,
            _ => {}
        }
        Ok(definition)
    }
}

/// Returns the only declared port of the `expression` node.
fn create_code_port() -> Port {
    let help = "One WGSL expression. Each other key of the node is a name that it may use.".into();
    Port { help, is_fixed: true, ..Port::new(Node::CODE_INPUT, Type::Code) }
}
