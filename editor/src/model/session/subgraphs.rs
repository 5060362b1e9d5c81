//! Creating inline subgraphs, from the selection or from another file.

use std::collections::BTreeSet;

use effuse::Origin;
use effuse::edit::{self, would_create_cycle};
use effuse::graph::Input;

use super::Session;
use crate::model::error::{EditError, EditResult};

impl Session {
    /// Checks that no path leaves the selection and re-enters it, which would be a cycle through the subgraph node.
    pub fn check_selection_is_collapsible(&self) -> EditResult {
        let scope = self.get_scope();
        let names = self.collect_selected_nodes();
        let inputs = names.iter().flat_map(|name| scope.nodes[name].inputs.values());
        for wire in inputs.filter_map(Input::as_wire) {
            let source = &wire.node;
            if names.contains(source) {
                continue;
            }
            let depends_on_selection = names.iter().any(|name| would_create_cycle(scope, source, name));
            if depends_on_selection && names.iter().any(|name| would_create_cycle(scope, name, source)) {
                return Err(EditError::UnselectedIntermediateNode { node: source.clone() });
            }
        }
        Ok(())
    }

    /// Moves the selected nodes into a new subgraph, and selects the node that replaces them.
    pub fn collapse_selection(&mut self) -> EditResult {
        let names = self.collect_selected_nodes();
        let name = self.edit_file(|file, scope_name| edit::collapse_into_subgraph(file, scope_name, &names))?;
        self.selection = BTreeSet::from_iter(name);
        Ok(())
    }

    /// Copies the outermost external subgraph on the scope's path into the document, so that it can be edited.
    pub fn make_local_copy(&mut self) -> EditResult {
        let path = self.get_scope_path().to_vec();
        let mut depth = path.len();
        while self.is_read_only() {
            depth -= 1;
            self.open_scope(&path[..depth]);
        }
        if let Some(name) = path.get(depth) {
            self.embed_subgraph(name)?;
        }
        self.open_scope(&path);
        Ok(())
    }

    /// Changes the type of the node `name` from an external subgraph to an inline copy of it.
    fn embed_subgraph(&mut self, name: &str) -> EditResult {
        let Some(kind) = self.get_scope().nodes.get(name).map(|node| node.kind.clone()) else { return Ok(()) };
        let Some(definition) = self.load_definition(&kind) else { return Ok(()) };
        let Some(mut subgraph) = definition.as_subgraph().cloned() else { return Ok(()) };
        edit::relocate_graph(&mut subgraph, self.get_scope_file().origin.clone(), self.get_catalog());
        subgraph.origin = Origin::default();
        subgraph.tests.clear();

        let inline_kind = self.edit_file(|file, _| {
            edit::merge_subgraphs(file, &mut subgraph);
            edit::add_subgraph(file, &definition.name, subgraph)
        })?;
        self.edit_scope(|scope| {
            if let Some(node) = scope.nodes.get_mut(name) {
                node.kind = inline_kind;
            }
        })
    }
}
