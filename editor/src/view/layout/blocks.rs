//! Grouping nodes into blocks, and assigning the nodes of a block to columns.

use std::collections::{BTreeMap, BTreeSet};

use egui::Margin;

use super::layout_graph::{LayoutGraph, NodeIndex};
use crate::view::metrics::FRAME_MARGIN;

/// A column is split if it has more nodes than both this and the square root of its block's node count.
const MIN_COLUMN_CAPACITY: usize = 4;

/// Nodes that are placed together: the members of one frame, the nodes without a frame, or the parameters node.
#[derive(Debug)]
pub struct Block {
    /// From left to right.
    pub columns: Vec<Vec<NodeIndex>>,
    pub margin: Margin,
    /// The output node, if it is placed to the right of this block.
    pub output_node: Option<NodeIndex>,
}

/// A block before its columns are assigned.
struct Cluster {
    members: BTreeSet<NodeIndex>,
    margin: Margin,
}

/// Groups `nodes` into blocks. Each block follows its predecessors, except where the blocks form a cycle.
pub fn build_blocks(graph: &LayoutGraph, mut nodes: BTreeSet<NodeIndex>) -> Vec<Block> {
    let output_node = nodes.take(&graph.output_node);
    let mut clusters = build_clusters(graph, nodes.clone());
    let mut blocks = Vec::new();
    while !clusters.is_empty() {
        let ready_index = clusters.iter().position(|cluster| !has_predecessor_among(graph, cluster, &nodes));
        // If every cluster waits for another, the first one breaks the cycle.
        let cluster = clusters.remove(ready_index.unwrap_or(0));
        nodes.retain(|node| !cluster.members.contains(node));
        let columns = assign_columns(graph, &cluster.members);
        blocks.push(Block { columns, margin: cluster.margin, output_node: None });
    }
    if let Some(last_block) = blocks.last_mut() {
        last_block.output_node = output_node;
    }
    blocks
}

/// Partitions `nodes` into the parameters node, the nodes without a frame, and the members of each frame.
fn build_clusters(graph: &LayoutGraph, mut nodes: BTreeSet<NodeIndex>) -> Vec<Cluster> {
    let parameters_node = graph.parameters_node.and_then(|node| nodes.take(&node));
    let mut frame_clusters = Vec::new();
    for frame in &graph.frames {
        let members = frame.iter().filter_map(|node| nodes.take(node)).collect();
        frame_clusters.push(Cluster { members, margin: FRAME_MARGIN });
    }
    let mut clusters = vec![
        Cluster { members: BTreeSet::from_iter(parameters_node), margin: Margin::ZERO },
        Cluster { members: nodes, margin: Margin::ZERO },
    ];
    clusters.extend(frame_clusters);
    clusters.retain(|cluster| !cluster.members.is_empty());
    clusters
}

/// Returns whether an edge enters `cluster` from a node of `nodes` that is outside it.
fn has_predecessor_among(graph: &LayoutGraph, cluster: &Cluster, nodes: &BTreeSet<NodeIndex>) -> bool {
    let members = &cluster.members;
    let mut incoming_edges = graph.edges.iter().filter(|edge| members.contains(&edge.target));
    incoming_edges.any(|edge| !members.contains(&edge.source) && nodes.contains(&edge.source))
}

/// The edges between the members of one block, indexed by node.
struct Adjacency {
    successors: Vec<Vec<NodeIndex>>,
    predecessors: Vec<Vec<NodeIndex>>,
}

impl Adjacency {
    fn new(graph: &LayoutGraph, members: &BTreeSet<NodeIndex>) -> Self {
        let mut successors = vec![Vec::new(); graph.nodes.len()];
        let mut predecessors = vec![Vec::new(); graph.nodes.len()];
        for edge in &graph.edges {
            if members.contains(&edge.source) && members.contains(&edge.target) {
                successors[edge.source].push(edge.target);
                predecessors[edge.target].push(edge.source);
            }
        }
        Self { successors, predecessors }
    }
}

/// Returns the columns of `members`, from left to right. A node is in the column before its leftmost successor.
fn assign_columns(graph: &LayoutGraph, members: &BTreeSet<NodeIndex>) -> Vec<Vec<NodeIndex>> {
    let adjacency = Adjacency::new(graph, members);
    let order = collect_post_order(&adjacency, members);

    // The depth of a node is the length of its longest path to a sink.
    let mut depths = BTreeMap::<NodeIndex, usize>::new();
    for &node in order.iter().rev() {
        let successor_depths = adjacency.successors[node].iter().filter_map(|successor| depths.get(successor));
        let depth = successor_depths.max().map_or(0, |depth| depth + 1);
        depths.insert(node, depth);
    }

    let live_nodes = collect_live_nodes(graph, &adjacency, members, &order);
    let mut nodes_by_depth = BTreeMap::<usize, Vec<NodeIndex>>::new();
    for &node in &order {
        // Any other node is moved next to its predecessors, or its wires would span the whole block.
        if !live_nodes.contains(&node)
            && let Some(nearest_depth) = adjacency.predecessors[node].iter().map(|source| depths[source]).min()
        {
            depths.insert(node, nearest_depth.saturating_sub(1));
        }
        nodes_by_depth.entry(depths[&node]).or_default().push(node);
    }

    let column_capacity = members.len().isqrt().max(MIN_COLUMN_CAPACITY);
    let columns = nodes_by_depth.values().rev().flat_map(|nodes| split_evenly(nodes, column_capacity));
    columns.map(<[NodeIndex]>::to_vec).collect()
}

/// Returns `members` in depth-first post-order from the sinks: each node follows its predecessors, except in cycles.
fn collect_post_order(adjacency: &Adjacency, members: &BTreeSet<NodeIndex>) -> Vec<NodeIndex> {
    enum Visit {
        Enter(NodeIndex),
        Exit(NodeIndex),
    }

    // The sinks are on top of the stack. The entries below them reach the cycles that lead to no sink.
    let sinks = members.iter().filter(|&&node| adjacency.successors[node].is_empty());
    let mut stack: Vec<Visit> = members.iter().chain(sinks).copied().map(Visit::Enter).collect();
    let mut visited = BTreeSet::new();
    let mut order = Vec::new();
    while let Some(visit) = stack.pop() {
        match visit {
            Visit::Enter(node) if visited.insert(node) => {
                stack.push(Visit::Exit(node));
                stack.extend(adjacency.predecessors[node].iter().rev().copied().map(Visit::Enter));
            }
            Visit::Enter(_) => {}
            Visit::Exit(node) => order.push(node),
        }
    }
    order
}

/// Returns a set that contains each of `members` from which a path leaves the block, and no other member.
fn collect_live_nodes(
    graph: &LayoutGraph,
    adjacency: &Adjacency,
    members: &BTreeSet<NodeIndex>,
    post_order: &[NodeIndex],
) -> BTreeSet<NodeIndex> {
    let outgoing_edges = graph.edges.iter().filter(|edge| !members.contains(&edge.target));
    let mut live_nodes: BTreeSet<NodeIndex> = outgoing_edges.map(|edge| edge.source).collect();
    for &node in post_order.iter().rev() {
        if adjacency.successors[node].iter().any(|successor| live_nodes.contains(successor)) {
            live_nodes.insert(node);
        }
    }
    live_nodes
}

/// Splits the non-empty `items` into the fewest chunks of at most `max_length` items, of similar lengths.
pub fn split_evenly<T>(items: &[T], max_length: usize) -> std::slice::Chunks<'_, T> {
    let chunk_count = items.len().div_ceil(max_length);
    items.chunks(items.len().div_ceil(chunk_count))
}
