//! Rewrites the relative paths in a graph that moves to another directory.

use serde_json::Value;

use crate::graph::{Graph, Input, Origin, Type};
use crate::library::{Catalog, Library};

/// Sets the origin of the root graph `file`, and rewrites its paths so that they refer to the same files from there.
///
/// `catalog` tells which node inputs are paths.
pub fn relocate_graph(file: &mut Graph, origin: Origin, catalog: &Catalog) {
    if origin.path.parent() != file.origin.path.parent() {
        let mut relocator = Relocator { old_file: file.clone(), new_origin: &origin, library: Library::new(catalog) };
        for subgraph in file.subgraphs.values_mut() {
            relocator.rewrite_scope(subgraph);
        }
        relocator.rewrite_scope(file);
    }
    file.origin = origin;
}

struct Relocator<'a> {
    /// The graph before the move, in which node types and paths are resolved.
    old_file: Graph,
    new_origin: &'a Origin,
    library: Library,
}

impl Relocator<'_> {
    fn rewrite_scope(&mut self, scope: &mut Graph) {
        for (name, param) in &mut scope.params {
            if !param.ty.is_some_and(Type::is_file) {
                continue;
            }
            if let Some(default) = &mut param.default {
                self.rewrite_input(default);
            }
            for test_case in scope.tests.values_mut() {
                if let Some(Value::String(path)) = test_case.set.get_mut(name) {
                    self.rewrite_path(path);
                }
            }
        }
        for node in scope.nodes.values_mut() {
            if let Ok(definition) = self.library.load_definition(&node.kind, &self.old_file) {
                for (name, input) in &mut node.inputs {
                    if definition.find_input(name).is_some_and(|port| port.ty.is_file()) {
                        self.rewrite_input(input);
                    }
                }
            }
            if Library::is_path(&node.kind) {
                self.rewrite_path(&mut node.kind);
            }
        }
    }

    fn rewrite_input(&self, input: &mut Input) {
        if let Input::Literal(Value::String(path)) = input {
            self.rewrite_path(path);
        }
    }

    fn rewrite_path(&self, path: &mut String) {
        let resolved_path = self.old_file.origin.resolve_path(path);
        *path = self.new_origin.format_path(&resolved_path);
    }
}
