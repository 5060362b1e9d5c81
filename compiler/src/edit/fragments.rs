//! Copy and paste. A fragment is a graph of some nodes, with the parameters, subgraphs and layout that they use.

use std::collections::BTreeSet;

use super::names::{create_unique_name, rename_key};
use super::nodes::{remove_nodes, rename_node_unchecked};
use super::references::list_instances_mut;
use crate::graph::{Graph, Input, Node};

/// Copies the nodes `names` of the scope `subgraph` into a fragment. Wires from nodes outside the fragment are kept.
pub fn extract_nodes(file: &Graph, subgraph: Option<&str>, names: &BTreeSet<String>) -> Graph {
    let mut fragment = Graph::default();
    if let Some(scope) = file.get_scope(subgraph) {
        fragment = copy_nodes(scope, names);
        copy_used_params(scope, &mut fragment);
        copy_used_subgraphs(file, &mut fragment);
    }
    fragment.origin = file.origin.clone();
    fragment
}

/// Returns a graph with the nodes `names` of `scope`, their positions, and the groups that have no other nodes.
pub(super) fn copy_nodes(scope: &Graph, names: &BTreeSet<String>) -> Graph {
    let mut fragment = Graph::default();
    for name in names {
        let Some(node) = scope.nodes.get(name) else { continue };
        fragment.nodes.insert(name.clone(), node.clone());
        if let Some(&position) = scope.layout.positions.get(name) {
            fragment.layout.positions.insert(name.clone(), position);
        }
    }
    for group in &scope.layout.groups {
        if group.nodes.iter().all(|name| names.contains(name)) {
            fragment.layout.groups.push(group.clone());
        }
    }
    fragment
}

fn copy_used_params(scope: &Graph, fragment: &mut Graph) {
    for input in fragment.nodes.values().flat_map(|node| node.inputs.values()) {
        if let Input::Param(name) = input
            && let Some(param) = scope.params.get(name)
        {
            fragment.params.insert(name.clone(), param.clone());
        }
    }
}

/// Copies the embedded subgraphs of `file` that `fragment` instantiates, directly or through other subgraphs.
fn copy_used_subgraphs(file: &Graph, fragment: &mut Graph) {
    let mut pending: Vec<&str> = fragment.nodes.values().filter_map(Node::get_subgraph_name).collect();
    while let Some(name) = pending.pop() {
        if !fragment.subgraphs.contains_key(name)
            && let Some(subgraph) = file.subgraphs.get(name)
        {
            pending.extend(subgraph.nodes.values().filter_map(Node::get_subgraph_name));
            fragment.subgraphs.insert(name.to_owned(), subgraph.clone());
        }
    }
}

/// Adds the nodes of `fragment` to the scope `subgraph`, moved by `offset`. Nodes whose names are taken are renamed.
/// Returns the names of the added nodes.
pub fn paste_nodes(
    file: &mut Graph,
    subgraph: Option<&str>,
    mut fragment: Graph,
    offset: [f64; 2],
) -> BTreeSet<String> {
    merge_subgraphs(file, &mut fragment);
    let Some(scope) = file.get_scope_mut(subgraph) else { return BTreeSet::new() };
    remove_dangling_wires(&mut fragment, scope);
    rename_conflicting_nodes(&mut fragment, scope);

    let [offset_x, offset_y] = offset;
    for (name, [x, y]) in fragment.layout.positions {
        if fragment.nodes.contains_key(&name) {
            scope.layout.positions.insert(name, [x + offset_x, y + offset_y]);
        }
    }
    scope.layout.groups.extend(fragment.layout.groups);
    for (name, param) in fragment.params {
        scope.params.entry(name).or_insert(param);
    }
    let names = fragment.nodes.keys().cloned().collect();
    scope.nodes.extend(fragment.nodes);
    names
}

/// Removes the wires of `fragment` whose source is neither in `fragment` nor in `scope`.
fn remove_dangling_wires(fragment: &mut Graph, scope: &Graph) {
    let mut missing_nodes = BTreeSet::new();
    for input in fragment.nodes.values().flat_map(|node| node.inputs.values()) {
        if let Input::Wire(wire) = input
            && !scope.nodes.contains_key(&wire.node)
            && !fragment.nodes.contains_key(&wire.node)
        {
            missing_nodes.insert(wire.node.clone());
        }
    }
    remove_nodes(fragment, &missing_nodes);
}

fn rename_conflicting_nodes(fragment: &mut Graph, scope: &Graph) {
    let conflicts: Vec<String> =
        fragment.nodes.keys().filter(|name| scope.nodes.contains_key(*name)).cloned().collect();
    for old_name in conflicts {
        let is_taken = |name: &str| scope.nodes.contains_key(name) || fragment.nodes.contains_key(name);
        let new_name = create_unique_name(&old_name.replace('@', "_"), is_taken);
        rename_node_unchecked(fragment, &old_name, &new_name);
    }
}

/// Moves the embedded subgraphs of `fragment` into `file`. A subgraph is renamed if `file` has a different subgraph of
/// the same name.
pub fn merge_subgraphs(file: &mut Graph, fragment: &mut Graph) {
    let mut conflicts = Vec::new();
    for (name, subgraph) in &fragment.subgraphs {
        if file.subgraphs.get(name).is_some_and(|existing| existing != subgraph) {
            conflicts.push(name.clone());
        }
    }
    for old_name in conflicts {
        let is_taken = |name: &str| file.subgraphs.contains_key(name) || fragment.subgraphs.contains_key(name);
        let new_name = create_unique_name(&old_name, is_taken);
        rename_key(&mut fragment.subgraphs, &old_name, &new_name);
        for instance in list_instances_mut(fragment, &old_name) {
            instance.kind = format!("#{new_name}");
        }
    }
    file.subgraphs.append(&mut fragment.subgraphs);
}
