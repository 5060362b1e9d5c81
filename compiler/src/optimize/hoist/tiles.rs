//! Gives a pass a fast path for the tiles in which some of its clamps, selects and comparisons are constant.
//!
//! A small pass classifies each tile by interval arithmetic, so the image never depends on an estimate. Only the choice
//! of the values to test is estimated, from a sample of tiles and times.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use effuse_plan::{MathOp, ScalarType};

use super::hoister::Hoister;
use crate::analysis::cost::CostModel;
use crate::analysis::interval::{Interval, IntervalAnalysis, Region};
use crate::ir::{Dependencies, Evaluator, Ir, Op, Operands, ValueId, ValueSet, ValueType, Variable};
use crate::schedule::{PassKind, TILE_SIZE, TileFastPath};

/// Analyzing a pass with more values would take too long.
const MAX_PASS_VALUE_COUNT: usize = 4000;
const MAX_GUARD_COUNT: usize = 12;
/// The cost for each pixel of reading the tile mask and branching on it.
const BRANCH_COST: u32 = 30;

/// A set of samples, with one bit for each.
type SampleMask = u64;
const SAMPLE_COUNT: u32 = SampleMask::BITS;
/// A guard must hold in at least this many samples.
const MIN_HIT_COUNT: u32 = SAMPLE_COUNT / 8;
/// The samples are spread over this many seconds.
const SAMPLED_DURATION: f64 = 90.0;
/// The steps of Martin Roberts's R3 sequence, which spreads the samples evenly over both axes and the time.
const R3_STEPS: [f64; 3] = [0.819_172_513, 0.671_043_607, 0.549_700_478];
/// A bound of greater magnitude stands for infinity.
const MAX_CONSTANT_MAGNITUDE: f64 = 1e20;

/// The assumption that `value` equals `constant` throughout a tile.
#[derive(Clone, Copy)]
struct Guard {
    value: ValueId,
    constant: ValueId,
    /// The samples in which interval arithmetic proves it.
    hits: SampleMask,
}

/// Adds a tile classification pass and a fast path to a full-screen pass, if they are estimated to be profitable.
pub(super) fn add_tile_fast_path(hoister: &mut Hoister) {
    let candidates: Vec<ValueId> =
        hoister.values.iter().copied().filter(|&id| may_be_constant(hoister.ir, id)).collect();
    // Browsers reject derivatives under an `if`, and only a software adapter draws the two kinds of tile separately.
    let can_branch = hoister.costs.is_software || !hoister.has_dependency(Dependencies::QUAD);
    if candidates.is_empty() || !can_branch || hoister.values.len() > MAX_PASS_VALUE_COUNT {
        return;
    }
    let full_cost = hoister.costs.estimate_total_cost(hoister.ir, &hoister.values);
    let overhead = if hoister.forces_transforms { 0 } else { estimate_overhead(hoister.costs, full_cost) };
    if full_cost <= overhead {
        return;
    }

    let ir = &mut *hoister.ir;
    let color = &hoister.pass.color;
    let mut intervals = create_tile_intervals(ir);
    let mut guards = sample_guards(ir, &candidates, &mut intervals, hoister.params);
    retain_outermost_guards(ir, color, &mut guards);
    let estimator = GainEstimator { color, full_cost, costs: hoister.costs };
    let Some(guards) = estimator.choose_guards(ir, &guards, overhead) else { return };

    let mut all_hold = ir.build_bool(true);
    for guard in &guards {
        let holds = build_constant_test(ir, guard, &mut intervals);
        all_hold = ir.build_math(MathOp::And, &[all_hold, holds]);
    }
    let color = specialize_results(ir, color, &guards);
    let is_fast_tile = add_classification_pass(hoister, all_hold);
    hoister.pass.fast_path = Some(TileFastPath { is_fast_tile, color });
    hoister.collect_values();
}

/// Returns whether `id` is a clamp, a select or a comparison, which can be constant where its operands are not.
fn may_be_constant(ir: &Ir, id: ValueId) -> bool {
    let is_candidate_operation = match (ir[id].op, &ir[id].operands[..]) {
        (Op::Math(MathOp::Min | MathOp::Max), &[_, bound]) => ir.get_constant(bound).is_some(),
        (Op::Math(MathOp::Select | MathOp::Less | MathOp::LessEqual), _) => true,
        _ => false,
    };
    let has_interval = matches!(ir[id].ty, ValueType::Float | ValueType::Bool) && !ir.is_in_loop(id);
    is_candidate_operation && has_interval && !ir.is_per_frame(id)
}

/// Returns what a fast path adds to the cost of each pixel, in a pass that costs `full_cost`.
fn estimate_overhead(costs: CostModel, full_cost: u32) -> u32 {
    // Along the diagonal of every tile, a software adapter shades each block of pixels twice.
    let repeated_cost = if costs.is_software { full_cost / 4 } else { full_cost / 32 };
    2 * costs.launch_cost + BRANCH_COST + repeated_cost
}

/// Creates the analysis of the tile that the classification pass's pixel stands for, plus one pixel for its edge quads.
fn create_tile_intervals(ir: &mut Ir) -> IntervalAnalysis {
    let half_extent = f64::from(TILE_SIZE + 1) / 2.0;
    let bounds = Variable::PIXEL.map(|variable| {
        let coordinate = ir.build_variable(variable);
        let tile_center = ir.build_math_with_constant(MathOp::Mul, coordinate, TILE_SIZE.into());
        let low = ir.build_math_with_constant(MathOp::Add, tile_center, -half_extent);
        let high = ir.build_math_with_constant(MathOp::Add, tile_center, half_extent);
        (coordinate, Interval::new(low, high))
    });
    IntervalAnalysis::new(bounds, Region::Tile)
}

/// The samples in which one candidate is provably one constant.
struct Observation {
    constant: f64,
    hits: SampleMask,
}

/// Returns a guard for each of `candidates` that is the same constant in enough samples.
fn sample_guards(ir: &mut Ir, candidates: &[ValueId], intervals: &mut IntervalAnalysis, params: &[f64]) -> Vec<Guard> {
    let bounds: Vec<[ValueId; 2]> = candidates.iter().map(|&id| intervals.build_interval(ir, id).to_array()).collect();
    let mut evaluator = Evaluator::new(ir, bounds.as_flattened());
    let mut observations: Vec<Vec<Observation>> = candidates.iter().map(|_| Vec::new()).collect();
    for sample_index in 0..SAMPLE_COUNT {
        let [u, v, time_fraction] = R3_STEPS.map(|step| (0.5 + step * f64::from(sample_index)).fract());
        let [width, height] = Evaluator::TYPICAL_SIZE;
        let tile = [u * width, v * height].map(|coordinate| (coordinate / f64::from(TILE_SIZE)).floor() + 0.5);
        evaluator.run_program(params, time_fraction * SAMPLED_DURATION, tile);
        for (observations, bounds) in observations.iter_mut().zip(&bounds) {
            let [low, high] = bounds.map(|bound| evaluator.get_value(bound));
            if low != high || low.abs() > MAX_CONSTANT_MAGNITUDE {
                continue;
            }
            match observations.iter_mut().find(|observation| observation.constant == low) {
                Some(observation) => observation.hits |= 1 << sample_index,
                None => observations.push(Observation { constant: low, hits: 1 << sample_index }),
            }
        }
    }
    let mut guards = Vec::new();
    for (&value, observations) in candidates.iter().zip(observations) {
        let modal_observation = observations.into_iter().max_by_key(|observation| observation.hits.count_ones());
        if let Some(Observation { constant, hits }) = modal_observation
            && hits.count_ones() >= MIN_HIT_COUNT
        {
            guards.push(Guard { value, constant: ir.build_constant(ir[value].ty, constant), hits });
        }
    }
    guards
}

/// Keeps the most frequent of the `guards` that `results` reach without passing another, sorted by that frequency.
fn retain_outermost_guards(ir: &Ir, results: &[ValueId], guards: &mut Vec<Guard>) {
    let guarded: ValueSet = guards.iter().map(|guard| guard.value).collect();
    let is_leaf = |id| guarded.contains(id) || ir.is_per_frame(id) || ir[id].op.is_texture();
    let reachable: ValueSet = ir.collect_post_order(results, is_leaf).into_iter().collect();
    guards.retain(|guard| reachable.contains(guard.value));
    guards.sort_by_key(|guard| Reverse(guard.hits.count_ones()));
    guards.truncate(MAX_GUARD_COUNT);
}

/// Compares sets of guards for a pass that computes `color` at `full_cost`.
struct GainEstimator<'a> {
    color: &'a [ValueId],
    full_cost: u32,
    costs: CostModel,
}

impl GainEstimator<'_> {
    /// Returns the subset of `guards` that saves the most, if its mean saving for each pixel exceeds `overhead`.
    fn choose_guards(&self, ir: &mut Ir, guards: &[Guard], overhead: u32) -> Option<Vec<Guard>> {
        let mut best_guards = Vec::new();
        let mut best_gain = 0;
        for region in list_candidate_regions(guards) {
            let holding: Vec<Guard> = guards.iter().copied().filter(|guard| guard.hits & region == region).collect();
            let gain = self.estimate_gain(ir, &holding);
            if gain >= best_gain {
                best_guards = holding;
                best_gain = gain;
            }
        }
        if best_gain <= u64::from(overhead) * u64::from(SAMPLE_COUNT) {
            return None;
        }
        // A guard that adds less than a sixteenth of the gain would only fail in tiles that the samples have missed.
        for index in (0..best_guards.len()).rev() {
            let mut other_guards = best_guards.clone();
            other_guards.remove(index);
            if self.estimate_gain(ir, &other_guards) * 16 > best_gain * 15 {
                best_guards = other_guards;
            }
        }
        Some(best_guards)
    }

    /// Returns the cost that a fast path under `guards` saves, summed over the samples in which they all hold.
    fn estimate_gain(&self, ir: &mut Ir, guards: &[Guard]) -> u64 {
        let fast_color = specialize_results(ir, self.color, guards);
        let saved_cost = self.full_cost.saturating_sub(self.costs.estimate_pass_cost(ir, &fast_color));
        let hits = guards.iter().fold(SampleMask::MAX, |hits, guard| hits & guard.hits);
        u64::from(saved_cost) * u64::from(hits.count_ones())
    }
}

/// Returns the samples in which each of the sorted `guards` holds, and those in which all more frequent ones do too.
fn list_candidate_regions(guards: &[Guard]) -> BTreeSet<SampleMask> {
    let mut regions = BTreeSet::new();
    let mut common_hits = SampleMask::MAX;
    for guard in guards {
        common_hits &= guard.hits;
        regions.extend([guard.hits, common_hits]);
    }
    regions.remove(&0);
    regions
}

/// Returns `results`, simplified on the assumption that all `guards` hold.
fn specialize_results(ir: &mut Ir, results: &[ValueId], guards: &[Guard]) -> Operands {
    let mut results = Operands::from_slice(results);
    ir.replace_values(&mut results, &guards.iter().map(|guard| (guard.value, guard.constant)).collect());
    results
}

/// Builds whether both bounds of the value of `guard` equal its constant.
fn build_constant_test(ir: &mut Ir, guard: &Guard, intervals: &mut IntervalAnalysis) -> ValueId {
    let bounds = intervals.build_interval(ir, guard.value).to_array();
    let equalities = bounds.map(|bound| ir.build_math(MathOp::Equal, &[bound, guard.constant]));
    ir.build_math(MathOp::And, &equalities)
}

/// Adds the pass that stores `tile_test` for each tile, and returns its result for the tile of the main pass's pixel.
fn add_classification_pass(hoister: &mut Hoister, tile_test: ValueId) -> ValueId {
    let ir = &mut *hoister.ir;
    let tile_counts = ir.build_frame_size().map(|dimension| {
        let quotient = ir.build_math_with_constant(MathOp::Div, dimension, TILE_SIZE.into());
        ir.build_math(MathOp::Ceil, &[quotient])
    });
    let tile = [0, 1].map(|axis| {
        let coordinate = ir.build_variable(Variable::PIXEL[axis]);
        let tile_coordinate = ir.build_math_with_constant(MathOp::Div, coordinate, TILE_SIZE.into());
        ir.build_texel_index(tile_coordinate, tile_counts[axis])
    });
    let mask = hoister.add_hoisted_pass(PassKind::TileClassification, tile_counts, None, &[tile_test]);
    let [stored_test, ..] = mask.build_load(hoister.ir, tile);
    hoister.ir.build_convert(stored_test, ScalarType::Bool)
}
