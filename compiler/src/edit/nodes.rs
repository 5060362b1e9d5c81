//! Removing and renaming nodes.

use std::collections::BTreeSet;

use super::names::rename_key;
use super::references::{list_inputs_mut, reset_inputs};
use crate::error::{Error, Result};
use crate::graph::{Graph, Input, Layout, Node, Wire};

/// Removes the nodes `names`, the wires from them, and their layout.
pub fn remove_nodes(graph: &mut Graph, names: &BTreeSet<String>) {
    graph.nodes.retain(|name, _| !names.contains(name));
    reset_inputs(graph, |input| input.as_wire().is_some_and(|wire| names.contains(&wire.node)));
    graph.layout.positions.retain(|name, _| !names.contains(name));
    remove_from_groups(&mut graph.layout, names);
}

/// Removes the nodes `names` from their groups, and removes the groups that become empty.
pub fn remove_from_groups(layout: &mut Layout, names: &BTreeSet<String>) {
    for group in &mut layout.groups {
        group.nodes.retain(|name| !names.contains(name));
    }
    layout.groups.retain(|group| !group.nodes.is_empty());
}

/// Removes the node `name`, and connects its consumers to the value of its input `bypass_input`.
pub fn dissolve_node(graph: &mut Graph, name: &str, bypass_input: &str) {
    let replacement = graph.nodes.get(name).and_then(|node| node.inputs.get(bypass_input)).cloned();
    if let Some(replacement) = replacement {
        for input in list_inputs_mut(graph) {
            if let Some(wire) = input.as_wire()
                && wire.node == name
            {
                *input = reconnect_wire(wire, &replacement);
            }
        }
    }
    remove_nodes(graph, &BTreeSet::from([name.to_owned()]));
}

/// Returns `replacement`, with the swizzle of `wire` if `replacement` is a wire that has no selector of its own.
fn reconnect_wire(wire: &Wire, replacement: &Input) -> Input {
    match (replacement, find_swizzle(wire)) {
        (Input::Wire(source), Some(swizzle)) if source.selector.is_none() => {
            Input::Wire(Wire { node: source.node.clone(), selector: Some(swizzle.to_owned()) })
        }
        _ => replacement.clone(),
    }
}

/// Returns the last part of the selector of `wire`, if it has the form of a swizzle.
fn find_swizzle(wire: &Wire) -> Option<&str> {
    let last_part = wire.selector.as_deref()?.rsplit('.').next()?;
    let is_swizzle = last_part.len() <= 4 && last_part.chars().all(|letter| "xyzwrgba".contains(letter));
    is_swizzle.then_some(last_part)
}

/// Renames a node, and updates the wires from it and its layout. Fails if `new_name` is invalid or taken.
pub fn rename_node(graph: &mut Graph, old_name: &str, new_name: &str) -> Result<()> {
    let is_valid = !new_name.is_empty() && !new_name.contains('.') && !new_name.starts_with('@');
    let is_taken = new_name != old_name && graph.nodes.contains_key(new_name);
    if !is_valid || is_taken {
        return Err(Error::Argument(format!(
            "`{new_name}` cannot name a node: a name is unique, with no dot and no leading @"
        )));
    }
    rename_node_unchecked(graph, old_name, new_name);
    Ok(())
}

/// Like [`rename_node`], for a `new_name` that is known to be valid and unused.
pub(super) fn rename_node_unchecked(graph: &mut Graph, old_name: &str, new_name: &str) {
    rename_key(&mut graph.nodes, old_name, new_name);
    rename_key(&mut graph.layout.positions, old_name, new_name);
    for member in graph.layout.groups.iter_mut().flat_map(|group| &mut group.nodes) {
        if member == old_name {
            *member = new_name.to_owned();
        }
    }
    for input in list_inputs_mut(graph) {
        if let Input::Wire(wire) = input
            && wire.node == old_name
        {
            wire.node = new_name.to_owned();
        }
    }
}

/// Whether a wire from the node `source` to the node `target` would close a cycle that has no `previous_frame` node.
pub fn would_create_cycle(graph: &Graph, source: &str, target: &str) -> bool {
    let mut visited = BTreeSet::new();
    let mut pending = vec![source];
    while let Some(name) = pending.pop() {
        let Some(node) = graph.nodes.get(name) else { continue };
        if node.kind == Node::PREVIOUS_FRAME_KIND || !visited.insert(name) {
            continue;
        }
        if name == target {
            return true;
        }
        pending.extend(node.inputs.values().filter_map(Input::as_wire).map(|wire| wire.node.as_str()));
    }
    false
}
