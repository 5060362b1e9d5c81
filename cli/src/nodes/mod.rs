//! `effuse nodes`.

mod format;
mod reference;

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::Args;
use effuse::library::{Definition, Library};
use effuse::{Catalog, Graph};
use serde_json::Value;

/// Lists the node library, or describes some of its nodes
#[derive(Args)]
pub struct Nodes {
    /// Library nodes, node files or subgraphs to describe in full
    #[arg(value_name = "NODE")]
    names: Vec<String>,
    /// Prints JSON
    #[arg(long)]
    json: bool,
    /// Prints an example graph for each named node
    #[arg(long, requires = "names", conflicts_with = "json")]
    example: bool,
    /// Writes the node reference into a directory, with an image of each node
    #[arg(long, value_name = "DIR", conflicts_with_all = ["json", "example"])]
    reference: Option<PathBuf>,
}

impl Nodes {
    pub fn run(&self, stdout: &mut impl Write) -> Result<()> {
        let catalog = Catalog::default();
        let definitions = self.load_definitions(&catalog)?;
        if let Some(directory) = &self.reference {
            reference::write_reference(&catalog, &definitions, directory)?;
        } else if self.json {
            let entries: Value = definitions.iter().map(|definition| format::to_json(definition)).collect();
            writeln!(stdout, "{entries:#}")?;
        } else if self.names.is_empty() {
            format::write_list(&definitions, stdout)?;
        } else if self.example {
            for definition in &definitions {
                write!(stdout, "{}", catalog.create_example_graph(definition).to_json())?;
            }
        } else {
            for definition in &definitions {
                format::write_description(definition, stdout)?;
            }
        }
        Ok(())
    }

    /// Returns the named definitions, or all of `catalog` if none is named, sorted by category and name.
    fn load_definitions(&self, catalog: &Catalog) -> effuse::Result<Vec<Arc<Definition>>> {
        let mut definitions: Vec<Arc<Definition>> = if self.names.is_empty() {
            catalog.list_definitions().collect::<Result<_, _>>()?
        } else {
            let mut library = Library::new(catalog);
            self.names.iter().map(|name| library.load_definition(name, &Graph::default())).collect::<Result<_, _>>()?
        };
        definitions.sort_by(|left, right| (&left.category, &left.name).cmp(&(&right.category, &right.name)));
        Ok(definitions)
    }
}
