//! Changes to what is open, selected and shown. They do not modify the document.

use std::collections::BTreeSet;

use effuse::graph::Wire;

use super::Session;
use crate::model::scope::ScopeLocation;
use crate::model::socket::contains_node;

impl Session {
    /// Opens the scope at the longest prefix of `path` that consists of subgraph nodes.
    ///
    /// Moving to an enclosing scope selects the subgraph node that was left.
    pub fn open_scope(&mut self, path: &[String]) {
        let location = ScopeLocation::resolve(path, self.document.get_graph(), &mut self.library);
        let previous_location = std::mem::replace(&mut self.location, location);
        if previous_location.get_path() != self.get_scope_path() {
            self.select_node_on_path(previous_location.get_path());
            self.view_revision += 1;
        }
    }

    /// Opens the scope that contains the node at `path`, and selects the node.
    pub fn jump_to_node(&mut self, path: &[String]) {
        self.open_scope(&path[..path.len().saturating_sub(1)]);
        self.select_node_on_path(path);
    }

    /// Selects the element of `path` that is at the depth of the open scope, or nothing if `path` is too short.
    fn select_node_on_path(&mut self, path: &[String]) {
        let name = path.get(self.get_scope_path().len());
        self.set_selection(name.into_iter().cloned().collect());
    }

    /// Selects those of `names` that exist in the open scope.
    pub fn set_selection(&mut self, mut names: BTreeSet<String>) {
        names.retain(|name| contains_node(self.get_scope(), name));
        self.selection = names;
    }

    pub fn toggle_selected(&mut self, name: String) {
        self.set_selection(&self.selection ^ &BTreeSet::from([name]));
    }

    pub fn toggle_expanded(&mut self, name: String) {
        if !self.expanded_nodes.remove(&name) {
            self.expanded_nodes.insert(name);
        }
        self.view_revision += 1;
    }

    /// Probes `wire` in the open scope, or clears the probe if it is already there.
    pub fn toggle_probe(&mut self, wire: Wire) {
        let probe = self.create_probe(wire);
        self.probe = if self.probe.as_ref() == Some(&probe) { None } else { Some(probe) };
    }

    pub fn clear_probe(&mut self) {
        self.probe = None;
    }
}
