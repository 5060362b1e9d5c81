//! Placing columns within blocks, and blocks within rows.

use std::collections::BTreeMap;

use egui::{Pos2, Rect, Vec2, pos2, vec2};

use super::blocks::{Block, split_evenly};
use super::layout_graph::{LayoutGraph, NodeIndex};
use crate::view::metrics::NODE_WIDTH;

pub const NODE_SPACING: Vec2 = vec2(44.0, 24.0);
const BLOCK_SPACING: f32 = NODE_SPACING.x;
const COLUMN_PITCH: f32 = NODE_WIDTH + NODE_SPACING.x;

/// The size of the canvas in the default window, in points.
const DEFAULT_CANVAS_SIZE: Vec2 = vec2(880.0, 780.0);
/// Nodes are readable at this zoom, so a higher one does not improve the score.
const SUFFICIENT_ZOOM: f32 = 0.66;
/// The factor by which a row break must increase the zoom to compensate for its backward wires.
const BREAK_PENALTY: f32 = 1.04;
const MAX_PENALIZED_BREAK_COUNT: i32 = 16;
/// A break inside a block separates related nodes, so it counts as this many breaks between blocks.
const INNER_BREAK_WEIGHT: i32 = 3;

/// The rectangles of a set of nodes, relative to the top-left corner of the set.
#[derive(Debug, Default)]
pub struct Arrangement {
    pub rects: BTreeMap<NodeIndex, Rect>,
    size: Vec2,
    /// Weighted by [`INNER_BREAK_WEIGHT`].
    break_count: i32,
}

impl Arrangement {
    /// Returns the zoom at which the arrangement fits the default canvas, reduced for each row break.
    pub fn compute_score(&self) -> f32 {
        let zoom = (DEFAULT_CANVAS_SIZE / self.size).min_elem().min(SUFFICIENT_ZOOM);
        zoom / BREAK_PENALTY.powi(self.break_count.min(MAX_PENALIZED_BREAK_COUNT))
    }

    fn insert_part(&mut self, part: Self, corner: Pos2) {
        for (node, rect) in part.rects {
            self.rects.insert(node, rect.translate(corner.to_vec2()));
        }
        self.size = self.size.max(corner.to_vec2() + part.size);
        self.break_count += part.break_count;
    }
}

/// Places `blocks` in rows that are `row_column_count` columns wide.
///
/// A block with more than `block_column_count` columns is itself broken into rows.
pub fn arrange_blocks(
    graph: &LayoutGraph,
    blocks: &[Block],
    row_column_count: usize,
    block_column_count: usize,
) -> Arrangement {
    let max_width = row_column_count as f32 * COLUMN_PITCH;
    let mut arrangement = Arrangement::default();
    let mut row_bounds = Rect::ZERO;
    let mut previous_rect = Rect::ZERO;
    for block in blocks {
        let part = arrange_block(graph, block, block_column_count);
        let rect_below = Rect::from_min_size(previous_rect.left_bottom() + vec2(0.0, BLOCK_SPACING), part.size);
        let rect_beside = Rect::from_min_size(row_bounds.right_top() + vec2(BLOCK_SPACING, 0.0), part.size);
        let rect = if arrangement.rects.is_empty() {
            Rect::from_min_size(Pos2::ZERO, part.size)
        } else if rect_below.bottom() <= row_bounds.bottom() && rect_below.right() <= max_width {
            rect_below
        } else if rect_beside.right() <= max_width {
            rect_beside
        } else {
            arrangement.break_count += 1;
            row_bounds = Rect::from_min_size(pos2(0.0, row_bounds.bottom() + BLOCK_SPACING), part.size);
            row_bounds
        };
        row_bounds = row_bounds.union(rect);
        previous_rect = rect;
        arrangement.insert_part(part, rect.min);
    }
    arrangement
}

/// Places the columns of `block` in rows of at most `max_column_count`.
fn arrange_block(graph: &LayoutGraph, block: &Block, max_column_count: usize) -> Arrangement {
    let mut arrangement = Arrangement::default();
    let mut corner = block.margin.left_top().to_pos2();
    for columns in split_evenly(&block.columns, max_column_count) {
        if !arrangement.rects.is_empty() {
            arrangement.break_count += INNER_BREAK_WEIGHT;
        }
        arrangement.insert_part(arrange_row(graph, columns), corner);
        corner.y = arrangement.size.y + 2.0 * NODE_SPACING.y;
    }
    arrangement.size += block.margin.right_bottom();

    if let Some(output_node) = block.output_node {
        let incoming_edge = graph.edges.iter().find(|edge| edge.target == output_node);
        let source_rect = incoming_edge.and_then(|edge| arrangement.rects.get(&edge.source));
        let corner = pos2(arrangement.size.x + NODE_SPACING.x, source_rect.map_or(0.0, Rect::top));
        let rect = Rect::from_min_size(corner, graph.nodes[output_node].size);
        arrangement.rects.insert(output_node, rect);
        arrangement.size = arrangement.size.max(rect.max.to_vec2());
    }
    arrangement
}

/// Places `columns` side by side, from right to left.
fn arrange_row(graph: &LayoutGraph, columns: &[Vec<NodeIndex>]) -> Arrangement {
    let mut rects = BTreeMap::new();
    for (column_index, column) in columns.iter().enumerate().rev() {
        arrange_column(graph, column, column_index as f32 * COLUMN_PITCH, &mut rects);
    }
    let bounds = rects.values().copied().fold(Rect::NOTHING, Rect::union);
    for rect in rects.values_mut() {
        *rect = rect.translate(-bounds.min.to_vec2());
    }
    Arrangement { rects, size: bounds.size(), break_count: 0 }
}

/// Adds the nodes of `column` to `rects` at `x`, ordered and centered by the barycenters of their successors.
fn arrange_column(graph: &LayoutGraph, column: &[NodeIndex], x: f32, rects: &mut BTreeMap<NodeIndex, Rect>) {
    struct Entry {
        node: NodeIndex,
        size: Vec2,
        barycenter: f32,
    }

    let mut entries = Vec::new();
    for &node in column {
        entries.push(Entry { node, size: graph.nodes[node].size, barycenter: compute_barycenter(graph, node, rects) });
    }
    entries.sort_by(|first, second| first.barycenter.total_cmp(&second.barycenter));
    let height = entries.iter().map(|entry| entry.size.y + NODE_SPACING.y).sum::<f32>() - NODE_SPACING.y;
    let center_y = entries.iter().map(|entry| entry.barycenter).sum::<f32>() / entries.len() as f32;

    // To keep the row short, the column lies within the vertical range of the columns to its right, or covers it.
    let bounds = rects.values().copied().reduce(Rect::union).unwrap_or(Rect::ZERO);
    let top_aligned_y = bounds.top();
    let bottom_aligned_y = bounds.bottom() - height;
    let mut y =
        (center_y - height / 2.0).clamp(top_aligned_y.min(bottom_aligned_y), top_aligned_y.max(bottom_aligned_y));
    for entry in entries {
        rects.insert(entry.node, Rect::from_min_size(pos2(x, y), entry.size));
        y += entry.size.y + NODE_SPACING.y;
    }
}

/// Returns the mean y of the centers of the successors of `node` that are in `rects`, or 0 if there are none.
fn compute_barycenter(graph: &LayoutGraph, node: NodeIndex, rects: &BTreeMap<NodeIndex, Rect>) -> f32 {
    let outgoing_edges = graph.edges.iter().filter(|edge| edge.source == node);
    let centers: Vec<f32> = outgoing_edges.filter_map(|edge| Some(rects.get(&edge.target)?.center().y)).collect();
    centers.iter().sum::<f32>() / centers.len().max(1) as f32
}
