//! Automatic layout: computes positions for the nodes that have none.
//!
//! 1. `blocks` groups the nodes by frame, and assigns each node to a column so that wires run from left to right.
//! 2. `packing` places the blocks in rows, as words are wrapped in a paragraph.
//!
//! Several row lengths are tried, and the one at which the whole graph fits the canvas at the highest zoom is used.

mod blocks;
mod layout_graph;
mod packing;

use std::collections::BTreeSet;

use egui::{Pos2, Rect, Vec2, vec2};

use self::blocks::{Block, build_blocks};
pub use self::layout_graph::{Edge, LayoutGraph, LayoutNode};
use self::packing::{Arrangement, NODE_SPACING, arrange_blocks};
use super::metrics::NODE_WIDTH;

const MIN_ROW_COLUMN_COUNT: usize = 3;

/// Returns a position for every node of `graph`. Nodes without one are placed below those that have one.
pub fn complete_layout(graph: &LayoutGraph) -> Vec<Pos2> {
    let mut positions: Vec<Option<Pos2>> = graph.nodes.iter().map(|node| node.position).collect();
    let positioned_rects = graph.nodes.iter().filter_map(|node| Some(Rect::from_min_size(node.position?, node.size)));
    let mut offset = Vec2::ZERO;
    if let Some(bounds) = positioned_rects.reduce(Rect::union) {
        // The boundary nodes go to the left and to the right of the positioned nodes.
        let gap = 2.0 * NODE_SPACING.x;
        if let Some(parameters_node) = graph.parameters_node {
            positions[parameters_node].get_or_insert(bounds.left_top() - vec2(NODE_WIDTH + gap, 0.0));
        }
        positions[graph.output_node].get_or_insert(bounds.right_top() + vec2(gap, 0.0));
        offset = bounds.left_bottom().to_vec2() + vec2(0.0, 3.0 * NODE_SPACING.y);
    }

    let unpositioned_nodes: BTreeSet<_> = (0..positions.len()).filter(|&node| positions[node].is_none()).collect();
    let blocks = build_blocks(graph, unpositioned_nodes);
    for (node, rect) in find_best_arrangement(graph, &blocks).rects {
        positions[node] = Some((rect.min + offset).round());
    }
    // Only the output node of an empty graph is in no block. It goes to the origin.
    positions.into_iter().map(|position| position.unwrap_or(Pos2::ZERO)).collect()
}

/// Tries row lengths that decrease geometrically from the length of a single row. Ties go to the longer row.
fn find_best_arrangement(graph: &LayoutGraph, blocks: &[Block]) -> Arrangement {
    let mut row_column_count: usize = blocks.iter().map(|block| block.columns.len() + 1).sum();
    let mut best: Option<Arrangement> = None;
    loop {
        let half_row_column_count = row_column_count.div_ceil(2).max(MIN_ROW_COLUMN_COUNT);
        for block_column_count in [row_column_count, half_row_column_count] {
            let candidate = arrange_blocks(graph, blocks, row_column_count, block_column_count);
            if best.as_ref().is_none_or(|best| candidate.compute_score() > best.compute_score()) {
                best = Some(candidate);
            }
        }
        if row_column_count <= MIN_ROW_COLUMN_COUNT {
            return best.unwrap_or_default();
        }
        row_column_count -= 1 + row_column_count / 12;
    }
}
