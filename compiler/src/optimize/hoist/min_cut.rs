//! Chooses which values to store, out of those that a cheaper pass could compute.
//!
//! A value that the pass needs is either computed there, at its own cost and with its operands, or stored, at the cost
//! of a read. The cheapest choice is a minimum cut, as in the checkpointing of automatic differentiation.

use rustc_hash::FxHashMap;

use super::max_flow::{FlowNetwork, VertexId};
use crate::analysis::cost::CostModel;
use crate::ir::{Ir, ValueId, ValueSet, ValueType};

/// The maximum flow takes more than linear time, so the search covers at most this many values, nearest the frontier.
const MAX_SEARCHED_VALUE_COUNT: usize = 6000;
/// A wider frontier is stored as it is, without a search.
const MAX_SEARCHED_FRONTIER_WIDTH: usize = MAX_SEARCHED_VALUE_COUNT / 4;
/// More than any sum of costs.
const INFINITE_CAPACITY: u64 = 1 << 48;

/// The values that a pass reads in place of computing them.
pub(super) struct HoistingCut {
    /// There is at least one.
    pub stored_values: Vec<ValueId>,
    /// The cost of the values that the pass stops computing. The cost of the reads is not subtracted.
    pub saved_cost: u32,
}

/// Returns the cheapest cut through those `values` of a pass for which `is_movable` holds, or `None` to store nothing.
///
/// `results` are the outputs of the pass, and `storage_cost` is the cost of reading one stored value. Every operand of
/// a movable value must be movable, or be available in the hoisted pass at no cost.
pub(super) fn find_hoisting_cut(
    ir: &Ir,
    values: &[ValueId],
    results: &[ValueId],
    is_movable: impl Fn(ValueId) -> bool,
    storage_cost: u32,
    costs: CostModel,
) -> Option<HoistingCut> {
    let is_computed = |id: ValueId| !ir.is_per_frame(id) && !ir[id].op.is_texture() && !ir[id].operands.is_empty();
    let (movable_values, fixed_values): (Vec<ValueId>, Vec<ValueId>) =
        values.iter().filter(|&&id| is_computed(id)).partition(|&&id| is_movable(id));
    let total_cost = costs.estimate_total_cost(ir, &movable_values);
    if total_cost <= storage_cost {
        return None;
    }
    let movable: ValueSet = movable_values.into_iter().collect();
    let mut seen = ValueSet::default();
    let uses = fixed_values.iter().flat_map(|&id| &ir[id].operands).chain(results).copied();
    let frontier = uses.filter(|&id| movable.contains(id) && seen.insert(id)).collect();
    CutProblem { ir, costs, movable, frontier, total_cost, storage_cost }.find_cheapest_cut()
}

struct CutProblem<'a> {
    ir: &'a Ir,
    costs: CostModel,
    movable: ValueSet,
    /// The movable values that the rest of the pass uses.
    frontier: Vec<ValueId>,
    /// The cost of all movable values.
    total_cost: u32,
    storage_cost: u32,
}

/// The movable values that the flow network covers, in order of their distance from the frontier.
struct SearchWindow {
    values: Vec<ValueId>,
    /// How many of `values`, from the first, have all their movable operands among them.
    expanded_count: usize,
}

/// The two vertices of a value. Each is on the sink's side of the cut if it holds for the pass.
#[derive(Clone, Copy)]
struct ValueVertices {
    is_computed: VertexId,
    is_needed: VertexId,
}

impl CutProblem<'_> {
    fn find_cheapest_cut(self) -> Option<HoistingCut> {
        let ir = self.ir;
        if self.frontier.len() > MAX_SEARCHED_FRONTIER_WIDTH {
            let is_frontier_storable = self.frontier.iter().all(|&id| is_storable(ir, id));
            return is_frontier_storable
                .then_some(HoistingCut { stored_values: self.frontier, saved_cost: self.total_cost });
        }
        let stored = self.find_stored_values(&self.collect_search_window());
        let mut used_values =
            ir.collect_post_order(&self.frontier, |id| !self.movable.contains(id) || stored.contains(id));
        used_values.retain(|&id| self.movable.contains(id));
        let (stored_values, computed_values): (Vec<ValueId>, Vec<ValueId>) =
            used_values.into_iter().partition(|&id| stored.contains(id));
        if stored_values.is_empty() {
            return None;
        }
        let saved_cost = self.total_cost.saturating_sub(self.costs.estimate_total_cost(ir, &computed_values));
        Some(HoistingCut { stored_values, saved_cost })
    }

    /// Searches breadth-first from the frontier.
    fn collect_search_window(&self) -> SearchWindow {
        // The wider the frontier, the more a narrower cut could save, and the further back that may lie.
        let max_expanded_count = (8 * (self.frontier.len() + 1).pow(2)).min(MAX_SEARCHED_VALUE_COUNT);
        let mut values = self.frontier.clone();
        let mut seen: ValueSet = values.iter().copied().collect();
        let mut expanded_count = 0;
        while expanded_count < values.len().min(max_expanded_count) {
            let operands = self.ir[values[expanded_count]].operands.iter().copied();
            values.extend(operands.filter(|&operand| self.movable.contains(operand) && seen.insert(operand)));
            expanded_count += 1;
        }
        SearchWindow { values, expanded_count }
    }

    /// Returns the values of `window` that the minimum cut leaves needed but not computed.
    fn find_stored_values(&self, window: &SearchWindow) -> ValueSet {
        let ir = self.ir;
        let mut network = FlowNetwork::default();
        let source = network.add_vertex();
        let sink = network.add_vertex();
        let mut vertices = FxHashMap::default();
        for &id in &window.values {
            vertices.insert(id, ValueVertices { is_computed: network.add_vertex(), is_needed: network.add_vertex() });
        }
        for id in &self.frontier {
            network.add_edge(vertices[id].is_needed, sink, INFINITE_CAPACITY);
        }
        for (index, &id) in window.values.iter().enumerate() {
            let ValueVertices { is_computed, is_needed } = vertices[&id];
            // The network lacks the operands of a value that is not expanded, so that gets the highest possible cost.
            let compute_cost =
                if index < window.expanded_count { self.costs.estimate_value_cost(ir, id) } else { self.total_cost };
            // Costs are doubled, and storing costs 1 more, so that a tie is resolved toward computing.
            let storage_capacity =
                if is_storable(ir, id) { 2 * u64::from(self.storage_cost) + 1 } else { INFINITE_CAPACITY };
            network.add_edge(source, is_computed, 2 * u64::from(compute_cost));
            network.add_edge(is_computed, is_needed, storage_capacity);
            for operand in ir[id].operands.iter().filter_map(|operand| vertices.get(operand)) {
                network.add_edge(operand.is_needed, is_computed, INFINITE_CAPACITY);
            }
        }
        let holds = network.find_min_cut(source, sink);
        let is_stored = |id: &ValueId| holds[vertices[id].is_needed] && !holds[vertices[id].is_computed];
        window.values.iter().copied().filter(is_stored).collect()
    }
}

/// Returns whether `id` has one value for each pixel, which a float channel holds exactly.
fn is_storable(ir: &Ir, id: ValueId) -> bool {
    matches!(ir[id].ty, ValueType::Float | ValueType::Bool) && !ir.is_in_loop(id)
}

#[cfg(test)]
mod tests {
    use effuse_plan::{MathOp, ScalarType};

    use super::*;
    use crate::ir::Dependencies;
    use crate::options::DeviceProfile;

    /// A pass in which the values that depend only on x are movable.
    struct RandomPass {
        ir: Ir,
        result: ValueId,
    }

    impl RandomPass {
        fn new(rng: &mut fastrand::Rng) -> Self {
            let mut ir = Ir::with_capacity(0);
            let [x, y] = ir.build_pixel_position();
            let mut floats = vec![x];
            let mut result = y;
            for _ in 0..rng.usize(2..9) {
                let [left, right] = [(); 2].map(|()| floats[rng.usize(..floats.len())]);
                let value = match rng.u8(..5) {
                    0 => ir.build_math(MathOp::Sin, &[left]),
                    1 => ir.build_math(MathOp::Sqrt, &[left]),
                    2 => ir.build_math(MathOp::Atan2, &[left, right]),
                    3 => ir.build_add(left, right),
                    // An integer, which cannot be stored.
                    _ => {
                        let integer = ir.build_convert(left, ScalarType::Int);
                        ir.build_convert(integer, ScalarType::Float)
                    }
                };
                floats.push(value);
                if rng.bool() {
                    result = ir.build_mul(result, value);
                }
            }
            Self { ir, result }
        }

        fn is_movable(&self, id: ValueId) -> bool {
            !self.ir[id].dependencies.intersects(Dependencies::PIXEL_Y)
        }

        /// Returns the cost of the values that the pass computes if it reads `stored_values`.
        fn measure_compute_cost(&self, stored_values: &[ValueId], costs: CostModel) -> u32 {
            let mut values = self.ir.collect_post_order(&[self.result], |id| stored_values.contains(&id));
            values.retain(|id| !stored_values.contains(id));
            costs.estimate_total_cost(&self.ir, &values)
        }
    }

    #[test]
    fn cut_of_a_random_pass_is_as_cheap_as_that_of_an_exhaustive_search() {
        const CASE_COUNT: usize = 400;
        let costs = CostModel::for_device(&DeviceProfile { is_software: true, ..DeviceProfile::default() });
        let mut rng = fastrand::Rng::with_seed(1);
        let mut cut_count = 0;
        for case in 0..CASE_COUNT {
            let pass = RandomPass::new(&mut rng);
            let storage_cost = rng.u32(..40);
            let values = pass.ir.collect_pass_values(&[pass.result]);
            // As in the flow network, a tie is resolved toward computing.
            let measure_objective = |stored_values: &[ValueId]| {
                2 * pass.measure_compute_cost(stored_values, costs)
                    + (2 * storage_cost + 1) * stored_values.len() as u32
            };

            let candidates: Vec<ValueId> =
                values.iter().copied().filter(|&id| pass.is_movable(id) && is_storable(&pass.ir, id)).collect();
            let select_subset = |mask: u32| -> Vec<ValueId> {
                (0..candidates.len()).filter(|index| mask & (1 << index) != 0).map(|index| candidates[index]).collect()
            };
            let expected =
                (0..1 << candidates.len()).map(|mask| measure_objective(&select_subset(mask))).min().unwrap();

            let is_movable = |id| pass.is_movable(id);
            let cut = find_hoisting_cut(&pass.ir, &values, &[pass.result], is_movable, storage_cost, costs);
            let stored_values = cut.as_ref().map_or(&[][..], |cut| &cut.stored_values);
            assert!(stored_values.iter().all(|id| candidates.contains(id)), "case {case}");
            assert_eq!(measure_objective(stored_values), expected, "case {case}");
            if let Some(cut) = &cut {
                let remaining_cost = pass.measure_compute_cost(stored_values, costs);
                assert_eq!(cut.saved_cost, pass.measure_compute_cost(&[], costs) - remaining_cost, "case {case}");
                cut_count += 1;
            }
        }
        assert!((CASE_COUNT / 4..CASE_COUNT * 9 / 10).contains(&cut_count), "{cut_count} cases have a cut");
    }
}
