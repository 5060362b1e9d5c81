//! Unique names for nodes, parameters and subgraphs.

use std::collections::BTreeMap;

use crate::graph::{Graph, Node};

/// The keys of a node that cannot name a subgraph's parameter, because they do not hold ordinary inputs.
pub(super) const RESERVED_INPUT_NAMES: [&str; 2] = ["type", Node::CODE_INPUT];

/// Returns a name that no node of `graph` has: `stem`, or `stem` with a numeric suffix.
pub fn create_node_name(graph: &Graph, stem: &str) -> String {
    create_unique_name(stem, |name| graph.nodes.contains_key(name))
}

/// Returns the first of `stem`, `stem_2`, `stem_3` and so on for which `is_taken` is false.
///
/// Dots in `stem` become underscores, and a new numeric suffix replaces one that `stem` already has.
pub(super) fn create_unique_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = stem.replace('.', "_");
    let base = match stem.rsplit_once('_') {
        Some((base, suffix)) if suffix.parse::<u32>().is_ok() => base,
        _ => &stem,
    };
    let mut name = stem.clone();
    let mut suffix = 2;
    while is_taken(&name) {
        name = format!("{base}_{suffix}");
        suffix += 1;
    }
    name
}

/// Moves the value at `old_key`, if there is one, to `new_key`.
pub(super) fn rename_key<T>(map: &mut BTreeMap<String, T>, old_key: &str, new_key: &str) {
    if let Some(value) = map.remove(old_key) {
        map.insert(new_key.to_owned(), value);
    }
}
