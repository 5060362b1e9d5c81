//! Sorts the linked nodes topologically, and reports the cycles that prevent it.

use bit_set::BitSet;
use effuse_plan::IndexVec;

use super::diagnostic_sink::DiagnosticSink;
use super::linked_graph::{LinkedGraph, LinkedNode, NodeKind, Section};
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::ir::NodeId;
use crate::post_order::PostOrder;

/// The maximum number of nodes that the message about a cycle lists.
const MAX_LISTED_NODE_COUNT: usize = 20;

/// Sets `linked.order`. A `previous_frame` breaks the cycles that it is in. The nodes of any other are invalidated.
pub(super) fn sort_nodes(linked: &mut LinkedGraph, sink: &mut DiagnosticSink) {
    if let Some(order) = find_topological_order(linked) {
        linked.order = order;
        return;
    }
    for id in find_cycles(linked).into_iter().flatten() {
        if let NodeKind::PreviousFrame { closes_cycle, .. } = &mut linked.nodes[id].kind {
            *closes_cycle = true;
        }
    }
    for cycle in find_cycles(linked) {
        report_cycle(linked, &cycle, sink);
        for id in cycle {
            linked.nodes[id].invalidate();
        }
    }
    match find_topological_order(linked) {
        Some(order) => linked.order = order,
        None => {
            let diagnostic = Diagnostic::internal("a cycle remains after the nodes of every cycle were invalidated");
            sink.report_at_node(linked, linked.output, None, diagnostic);
        }
    }
}

/// Iterates over the nodes that must be lowered before `node`.
fn iter_dependencies(node: &LinkedNode) -> impl DoubleEndedIterator<Item = NodeId> {
    let closes_cycle = matches!(node.kind, NodeKind::PreviousFrame { closes_cycle: true, .. });
    node.iter_predecessors().filter(move |_| !closes_cycle)
}

/// Returns every node after its dependencies, or `None` if there is a cycle.
///
/// The traversal starts at the output, so that unused nodes come last and do not affect the generated code.
fn find_topological_order(linked: &LinkedGraph) -> Option<Vec<NodeId>> {
    #[derive(Clone, Copy)]
    enum State {
        Unvisited,
        OnStack,
        Sorted,
    }
    let mut states: IndexVec<NodeId, State> = vec![State::Unvisited; linked.nodes.len()].into();
    let mut order = Vec::with_capacity(linked.nodes.len());
    let mut has_cycle = false;
    let mut traversal = PostOrder::new(std::iter::once(linked.output).chain(linked.nodes.iter_indices()));
    while let Some(id) = traversal.find_next(|id| match states[id] {
        State::Unvisited => {
            states[id] = State::OnStack;
            Some(iter_dependencies(&linked.nodes[id]))
        }
        State::OnStack => {
            has_cycle = true;
            None
        }
        State::Sorted => None,
    }) {
        if has_cycle {
            return None;
        }
        states[id] = State::Sorted;
        order.push(id);
    }
    Some(order)
}

/// Returns the strongly connected components that contain a cycle, by Kosaraju's algorithm.
fn find_cycles(linked: &LinkedGraph) -> Vec<Vec<NodeId>> {
    let mut dependents: IndexVec<NodeId, Vec<NodeId>> = vec![Vec::new(); linked.nodes.len()].into();
    for (id, node) in linked.nodes.iter_indexed() {
        for dependency in iter_dependencies(node) {
            dependents[dependency].push(id);
        }
    }
    let mut visited = BitSet::new();
    let post_order = PostOrder::new(linked.nodes.iter_indices())
        .into_vec(|id| visited.insert(id.to_index()).then(|| iter_dependencies(&linked.nodes[id])));

    // In reverse post-order, a traversal against the edges cannot leave the component of its root.
    let mut assigned = BitSet::new();
    let mut cycles = Vec::new();
    for root in post_order.into_iter().rev() {
        let component = PostOrder::new([root])
            .into_vec(|id| assigned.insert(id.to_index()).then(|| dependents[id].iter().copied()));
        let has_cycle = match component[..] {
            [] => false,
            [id] => dependents[id].contains(&id),
            _ => true,
        };
        if has_cycle {
            cycles.push(component);
        }
    }
    cycles
}

/// Reports one error that lists the nodes of `cycle`, at the first of them that is declared under `nodes`.
fn report_cycle(linked: &LinkedGraph, cycle: &[NodeId], sink: &mut DiagnosticSink) {
    let format_name = |&id: &NodeId| {
        let path = linked.format_node_path(id);
        if path.is_empty() { linked.nodes[id].location.name.clone() } else { path }
    };
    let mut names: Vec<String> = cycle.iter().map(format_name).collect();
    names.sort();
    names.dedup();
    let omitted_count = names.len().saturating_sub(MAX_LISTED_NODE_COUNT);
    names.truncate(MAX_LISTED_NODE_COUNT);
    let mut message = format!("the wires form a cycle through `{}`", names.join("`, `"));
    if omitted_count > 0 {
        message += &format!(" and {omitted_count} more");
    }
    let diagnostic = Diagnostic::new(DiagnosticCode::Cycle, message)
        .with_help("remove one of the wires, or insert a `previous_frame` node");
    let first_node = cycle.iter().min_by_key(|&&id| (linked.nodes[id].location.section != Section::Nodes, id));
    sink.report_at_node(linked, *first_node.expect("a cycle has at least one node"), None, diagnostic);
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::graph::Graph;
    use crate::library::Library;
    use crate::link::link_graph;
    use crate::options::Options;

    /// Links a graph with these `nodes` and the output `@out`, and returns the sorted node names and the diagnostics.
    fn sort_node_names(nodes: Value) -> (Vec<String>, Vec<Diagnostic>) {
        let graph = Graph::parse(&json!({ "effuse": 1, "nodes": nodes, "output": "@out" }).to_string()).unwrap();
        let options = Options::default();
        let mut sink = DiagnosticSink::default();
        let linked = link_graph(&graph, &options, &mut Library::new(&options.advanced.catalog), &mut sink);
        assert_eq!(linked.order.len(), linked.nodes.len());
        let locations = linked.order.iter().map(|&id| &linked.nodes[id].location);
        let declared = locations.filter(|location| location.section == Section::Nodes);
        (declared.map(|location| location.name.clone()).collect(), sink.diagnostics)
    }

    #[test]
    fn nodes_follow_their_inputs_in_port_order_and_unused_nodes_come_last() {
        let (names, diagnostics) = sort_node_names(json!({
            "a_unused": { "type": "sin", "x": "@shared" },
            "left": { "type": "sin", "x": "@shared" },
            "out": { "type": "add", "a": "@right", "b": "@left" },
            "right": { "type": "cos", "x": "@shared" },
            "shared": { "type": "time" },
        }));
        assert_eq!(diagnostics, []);
        assert_eq!(names, ["shared", "right", "left", "out", "a_unused"]);
    }

    #[test]
    fn previous_frame_precedes_its_input_only_in_a_cycle() {
        let (names, diagnostics) = sort_node_names(json!({
            "delayed": { "type": "previous_frame", "input": "@source" },
            "feedback": { "type": "previous_frame", "input": "@out" },
            "out": { "type": "add", "a": "@feedback", "b": "@delayed" },
            "source": { "type": "time" },
        }));
        assert_eq!(diagnostics, []);
        assert_eq!(names, ["feedback", "source", "delayed", "out"]);
    }

    #[test]
    fn each_cycle_is_one_error_that_lists_only_its_nodes() {
        let (_, diagnostics) = sort_node_names(json!({
            "first": { "type": "sin", "x": "@second" },
            "itself": { "type": "sin", "x": "@itself" },
            "out": { "type": "add", "a": "@first", "b": "@itself" },
            "second": { "type": "sin", "x": "@first" },
        }));
        assert!(diagnostics.iter().all(|diagnostic| diagnostic.code == DiagnosticCode::Cycle));
        let mut messages: Vec<&str> = diagnostics.iter().map(|diagnostic| diagnostic.message.as_str()).collect();
        messages.sort_unstable();
        assert_eq!(
            messages,
            ["the wires form a cycle through `first`, `second`", "the wires form a cycle through `itself`"]
        );
    }

    #[test]
    fn message_about_a_long_cycle_counts_the_omitted_nodes() {
        let node_count = MAX_LISTED_NODE_COUNT + 3;
        let mut nodes = json!({ "out": { "type": "sin", "x": "@n0" } });
        for index in 0..node_count {
            nodes[format!("n{index}")] = json!({ "type": "sin", "x": format!("@n{}", (index + 1) % node_count) });
        }
        let (_, diagnostics) = sort_node_names(nodes);
        assert_eq!(diagnostics.len(), 1);
        assert!(diagnostics[0].message.ends_with("` and 3 more"), "{}", diagnostics[0].message);
    }
}
