//! The minimum cut of a flow network, by Dinic's maximum flow algorithm.

use std::collections::VecDeque;

use effuse_plan::{IndexVec, define_index};
use smallvec::SmallVec;

define_index! {
    /// A vertex of a [`FlowNetwork`].
    pub(super) struct VertexId;
    /// An edge of the residual graph. An edge and its reverse differ in the lowest bit.
    struct EdgeId;
}

impl EdgeId {
    fn to_reverse(self) -> Self {
        Self::from_index(self.to_index() ^ 1)
    }
}

struct Edge {
    target: VertexId,
    /// How much more can flow along it.
    residual_capacity: u64,
}

/// For each vertex, the number of unsaturated edges on a shortest path to the sink, if there is a path.
type Distances = IndexVec<VertexId, Option<u32>>;

/// A directed graph with edge capacities.
#[derive(Default)]
pub(super) struct FlowNetwork {
    edges: IndexVec<EdgeId, Edge>,
    outgoing_edges: IndexVec<VertexId, SmallVec<[EdgeId; 4]>>,
}

impl FlowNetwork {
    pub fn add_vertex(&mut self) -> VertexId {
        self.outgoing_edges.push(SmallVec::new())
    }

    pub fn add_edge(&mut self, origin: VertexId, target: VertexId, capacity: u64) {
        let edge = self.edges.push(Edge { target, residual_capacity: capacity });
        let reverse_edge = self.edges.push(Edge { target: origin, residual_capacity: 0 });
        self.outgoing_edges[origin].push(edge);
        self.outgoing_edges[target].push(reverse_edge);
    }

    /// Returns whether each vertex is on the sink's side, in the minimum cut that has the fewest vertices there.
    pub fn find_min_cut(mut self, source: VertexId, sink: VertexId) -> IndexVec<VertexId, bool> {
        loop {
            let distances = self.measure_distances(sink);
            if distances[source].is_none() {
                return distances.iter().map(Option::is_some).collect();
            }
            self.push_blocking_flow(source, sink, distances);
        }
    }

    /// Searches breadth-first, backward from `sink`.
    fn measure_distances(&self, sink: VertexId) -> Distances {
        let mut distances: Distances = vec![None; self.outgoing_edges.len()].into();
        distances[sink] = Some(0);
        let mut queue = VecDeque::from([(sink, 0)]);
        while let Some((vertex, distance)) = queue.pop_front() {
            for &edge in &self.outgoing_edges[vertex] {
                let neighbor = self.edges[edge].target;
                if distances[neighbor].is_none() && self.edges[edge.to_reverse()].residual_capacity > 0 {
                    distances[neighbor] = Some(distance + 1);
                    queue.push_back((neighbor, distance + 1));
                }
            }
        }
        distances
    }

    /// Adds flow until every shortest path from `source` to `sink` has a saturated edge.
    fn push_blocking_flow(&mut self, source: VertexId, sink: VertexId, mut distances: Distances) {
        // For each vertex, the number of its edges that are known to lead nowhere in this phase.
        let mut rejected_counts: IndexVec<VertexId, usize> = vec![0; distances.len()].into();
        let mut path: Vec<EdgeId> = Vec::new();
        loop {
            let vertex = path.last().map_or(source, |&edge| self.edges[edge].target);
            if vertex == sink {
                self.saturate_path(&path);
                path.clear();
            } else if let Some(&edge) = self.outgoing_edges[vertex].get(rejected_counts[vertex]) {
                let Edge { target, residual_capacity } = self.edges[edge];
                if residual_capacity > 0 && distances[target].map(|distance| distance + 1) == distances[vertex] {
                    path.push(edge);
                } else {
                    rejected_counts[vertex] += 1;
                }
            } else if vertex == source {
                return;
            } else {
                distances[vertex] = None;
                path.pop();
            }
        }
    }

    fn saturate_path(&mut self, path: &[EdgeId]) {
        let flow = path.iter().map(|&edge| self.edges[edge].residual_capacity).fold(u64::MAX, u64::min);
        for &edge in path {
            self.edges[edge].residual_capacity -= flow;
            self.edges[edge.to_reverse()].residual_capacity += flow;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VERTEX_COUNT: usize = 9;
    const SOURCE: usize = 0;
    const SINK: usize = 1;

    #[test]
    fn cut_of_a_random_network_equals_that_of_an_exhaustive_search() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let edges: Vec<(usize, usize, u64)> = (0..rng.usize(..40))
                .map(|_| (rng.usize(..VERTEX_COUNT), rng.usize(..VERTEX_COUNT), rng.u64(..10)))
                .collect();
            let mut network = FlowNetwork::default();
            let vertices = [(); VERTEX_COUNT].map(|()| network.add_vertex());
            for &(origin, target, capacity) in &edges {
                network.add_edge(vertices[origin], vertices[target], capacity);
            }
            let actual = network.find_min_cut(vertices[SOURCE], vertices[SINK]);

            // Each candidate is the sink's side, as a bit mask.
            let contains = |mask: u32, vertex: usize| mask & (1 << vertex) != 0;
            let measure_cut = |mask: u32| -> u64 {
                let crossing =
                    edges.iter().filter(|&&(origin, target, _)| !contains(mask, origin) && contains(mask, target));
                crossing.map(|&(_, _, capacity)| capacity).sum()
            };
            let candidates = (0..1 << VERTEX_COUNT).filter(|&mask| contains(mask, SINK) && !contains(mask, SOURCE));
            let best_mask = candidates.min_by_key(|&mask| (measure_cut(mask), mask.count_ones())).unwrap();
            let expected: Vec<bool> = (0..VERTEX_COUNT).map(|vertex| contains(best_mask, vertex)).collect();
            assert_eq!(*actual, expected, "{edges:?}");
        }
    }
}
