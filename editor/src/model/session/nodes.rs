//! Adding, removing and changing the nodes of the open scope.

use std::collections::BTreeSet;
use std::path::Path;

use effuse::graph::{Input, Wire};
use effuse::library::{Definition, Library};
use effuse::{Catalog, Graph, Node, Origin, edit};
use egui::Pos2;

use super::Session;
use super::layout::to_stored_position;
use crate::model::error::{EditError, EditResult};

/// The offset of pasted nodes from their original positions, when no position is requested.
const DEFAULT_PASTE_OFFSET: [f64; 2] = [40.0, 40.0];

impl Session {
    /// Creates a node of the type `kind`, with values for the inputs that have no default.
    pub fn create_node(&mut self, kind: &str) -> Node {
        let is_in_catalog = !Library::is_path(kind) && !kind.starts_with('#');
        match self.load_definition(kind) {
            Some(definition) if is_in_catalog => create_catalog_node(&definition, self.get_catalog()),
            _ => Node::new(kind),
        }
    }

    /// Creates a node that reads the file at `path`. The file's extension determines the node's type.
    pub fn create_file_node(&mut self, path: &Path) -> EditResult<Node> {
        let relative_path = self.get_scope_file().origin.format_path(path);
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let kind = match extension.as_str() {
            "json" | "wgsl" => return Ok(Node::new(relative_path)),
            "gltf" | "glb" => "model",
            "cube" => "lut",
            _ if effuse::media::is_image(path) => "image",
            _ => return Err(EditError::UnsupportedFileType),
        };
        let definition = self.load_definition(kind).ok_or(EditError::UnsupportedFileType)?;
        let port = definition.inputs.iter().find(|port| port.ty.is_file()).ok_or(EditError::UnsupportedFileType)?;
        Ok(self.create_node(kind).with(&port.name, Input::Literal(relative_path.into())))
    }

    /// Adds `node` at `position`, selects it, and returns its name.
    ///
    /// If the scope has no output and the node's first output is numeric, the node becomes the output.
    pub fn add_node(&mut self, node: Node, position: Pos2) -> EditResult<String> {
        let definition = self.load_definition(&node.kind);
        let first_output = definition.as_ref().and_then(|definition| definition.outputs.first());
        let can_be_output = first_output.is_some_and(|output| output.ty.is_numeric());
        let name = self.edit_scope(|scope| {
            let stem = Path::new(node.kind.trim_start_matches('#')).file_stem().unwrap_or_default();
            let name = edit::create_node_name(scope, &stem.to_string_lossy());
            scope.add(&name, node);
            scope.layout.positions.insert(name.clone(), to_stored_position(position));
            if can_be_output && scope.output.is_none() && scope.outputs.is_empty() {
                scope.output = Some(Input::Wire(Wire::from_node(&name)));
            }
            name
        })?;
        self.selection = BTreeSet::from([name.clone()]);
        Ok(name)
    }

    /// Renames a node. The selection and the probe follow it.
    pub fn rename_node(&mut self, old_name: &str, new_name: &str) -> EditResult {
        let result = self.edit_scope(|scope| edit::rename_node(scope, old_name, new_name))?;
        result.map_err(|error| EditError::InvalidName(error.to_string()))?;
        if self.selection.remove(old_name) {
            self.selection.insert(new_name.to_owned());
        }
        if let Some(probe) = &mut self.probe
            && probe.subgraph_path == self.location.get_path()
            && probe.wire.node == old_name
        {
            probe.wire.node = new_name.to_owned();
        }
        Ok(())
    }

    pub fn set_note(&mut self, name: &str, note: Option<String>) -> EditResult {
        self.edit_scope(|scope| {
            if let Some(node) = scope.nodes.get_mut(name) {
                node.note = note;
            }
        })
    }

    /// Bypasses the selected nodes, or enables them if all are bypassed.
    pub fn toggle_bypass(&mut self) -> EditResult {
        let names = self.collect_selected_nodes();
        self.edit_scope(|scope| {
            let is_any_enabled = names.iter().any(|name| !scope.nodes[name].bypass);
            for (name, node) in &mut scope.nodes {
                if names.contains(name) {
                    node.bypass = is_any_enabled;
                }
            }
        })
    }

    pub fn delete_selection(&mut self) -> EditResult {
        let names = self.collect_selected_nodes();
        self.edit_scope(|scope| edit::remove_nodes(scope, &names))
    }

    /// Deletes the selected nodes, and gives the consumers of each the input that it forwards when it is bypassed.
    pub fn dissolve_selection(&mut self) -> EditResult {
        for name in self.collect_selected_nodes() {
            let node = &self.get_scope().nodes[&name];
            let bypass_input =
                self.get_definition(&node.kind).and_then(|definition| definition.find_bypass_input(node));
            let bypass_input = bypass_input.unwrap_or_default().to_owned();
            self.edit_scope(|scope| edit::dissolve_node(scope, &name, &bypass_input))?;
        }
        Ok(())
    }

    /// Returns a graph of the selected nodes, with file paths that are valid from any directory.
    pub fn extract_selection(&self) -> Graph {
        let names = self.collect_selected_nodes();
        let mut fragment = edit::extract_nodes(self.get_scope_file(), self.location.get_subgraph_name(), &names);
        edit::relocate_graph(&mut fragment, Origin::default(), self.get_catalog());
        fragment
    }

    /// Parses the graph JSON `text`, and makes its file paths relative to the scope's file.
    pub fn parse_fragment(&self, text: &str) -> EditResult<Graph> {
        let mut fragment = Graph::parse(text).map_err(|_| EditError::InvalidClipboard)?;
        edit::relocate_graph(&mut fragment, self.get_scope_file().origin.clone(), self.get_catalog());
        Ok(fragment)
    }

    /// Inserts the nodes of `fragment` with their top-left corner at `position`, and selects them.
    pub fn paste_fragment(&mut self, fragment: Graph, position: Option<Pos2>) -> EditResult {
        let offset = match (position.map(to_stored_position), find_top_left_corner(&fragment)) {
            (Some([x, y]), Some([left, top])) => [x - left, y - top],
            _ => DEFAULT_PASTE_OFFSET,
        };
        self.selection = self.edit_file(|file, scope_name| edit::paste_nodes(file, scope_name, fragment, offset))?;
        Ok(())
    }
}

fn create_catalog_node(definition: &Definition, catalog: &Catalog) -> Node {
    let mut node = Node::new(&definition.name);
    // A file input has no default, so it gets the file of the definition's example.
    let example = catalog.create_example_graph(definition).nodes.remove(&definition.name).unwrap_or_default();
    for (name, input) in example.inputs {
        if definition.find_input(&name).is_some_and(|port| port.ty.is_file()) {
            node.inputs.insert(name, input);
        }
    }
    if definition.is_expression() { node.with("code", "a * b").with("a", 1).with("b", 1) } else { node }
}

fn find_top_left_corner(graph: &Graph) -> Option<[f64; 2]> {
    let positions = graph.nodes.keys().filter_map(|name| graph.layout.positions.get(name).copied());
    positions.reduce(|[left, top], [x, y]| [left.min(x), top.min(y)])
}
