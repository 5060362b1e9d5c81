//! Decides how many rows of each pass fit into one submission, from the measured durations of earlier ones.
//!
//! A pass takes `work * seconds_per_work` seconds, where its work is its pixel count times the compiler's cost per
//! pixel. The cost of a pixel can vary across the frame, so a fast strip does not make the next one taller:
//! `seconds_per_work` changes only between frames, to the mean over the whole pass. A slow strip makes the next one
//! shorter immediately, through `penalty`.

use std::time::Duration;

use effuse::gpu::PlannedPass;
use effuse::plan::{IndexVec, PassId};

/// The initial `seconds_per_work`, for an integrated GPU and for a software adapter.
const HARDWARE_SECONDS_PER_WORK: f64 = 2e-11;
const SOFTWARE_SECONDS_PER_WORK: f64 = 2e-10;

/// The initial `penalty` of a pass with user-defined loops, whose iteration counts the compiler's cost does not reflect.
const USER_LOOP_PENALTY: f64 = 1024.0;

/// The maximum factor by which one measurement lowers an estimate.
const MAX_SPEEDUP: f64 = 4.0;

/// Strips are a multiple of this many rows. Thinner ones would leave most of a GPU idle.
const ROW_GRANULARITY: u32 = 8;

/// The duration estimates for the passes of one effect, and the work in its current submission.
pub struct SubmissionBudget {
    max_seconds: f64,
    passes: IndexVec<PassId, PassEstimate>,
}

#[derive(Clone, Default)]
struct PassEstimate {
    seconds_per_work: f64,
    /// A factor of at least 1 on `seconds_per_work`, until the end of the frame.
    penalty: f64,
    /// The work in the current submission.
    pending_work: f64,
    /// The work in the frame's completed submissions, and the time attributed to it.
    measured_work: f64,
    measured_seconds: f64,
}

impl PassEstimate {
    fn to_seconds(&self, work: f64) -> f64 {
        work * self.seconds_per_work * self.penalty
    }
}

impl SubmissionBudget {
    /// Creates a budget of `max_duration` per submission. `has_user_loops` has one element for each pass.
    pub fn new(max_duration: Duration, is_software: bool, has_user_loops: impl IntoIterator<Item = bool>) -> Self {
        let seconds_per_work = if is_software { SOFTWARE_SECONDS_PER_WORK } else { HARDWARE_SECONDS_PER_WORK };
        let create_estimate = |has_user_loops| PassEstimate {
            seconds_per_work,
            penalty: if has_user_loops { USER_LOOP_PENALTY } else { 1.0 },
            ..PassEstimate::default()
        };
        Self {
            max_seconds: max_duration.as_secs_f64(),
            passes: has_user_loops.into_iter().map(create_estimate).collect(),
        }
    }

    /// Returns the estimated duration of the current submission, in seconds.
    pub fn estimate_pending_seconds(&self) -> f64 {
        self.passes.iter().map(|estimate| estimate.to_seconds(estimate.pending_work)).sum()
    }

    /// Adds up to `remaining_row_count` rows of a pass to the current submission, and returns how many.
    ///
    /// Returns `None` if the submission is full. An empty submission always accepts some rows.
    pub fn reserve_rows(&mut self, pass: &PlannedPass, remaining_row_count: u32) -> Option<u32> {
        let pending_seconds = self.estimate_pending_seconds();
        let estimate = &mut self.passes[pass.id];
        let row_work = f64::from(pass.extent[0]) * f64::from(pass.cost.max(1));
        let affordable_row_count = ((self.max_seconds - pending_seconds) / estimate.to_seconds(row_work)) as u32;
        let row_count = if affordable_row_count >= remaining_row_count {
            remaining_row_count
        } else if pass.is_divisible && affordable_row_count >= ROW_GRANULARITY {
            affordable_row_count / ROW_GRANULARITY * ROW_GRANULARITY
        } else if pending_seconds > 0.0 {
            return None;
        } else if pass.is_divisible {
            ROW_GRANULARITY.min(remaining_row_count)
        } else {
            remaining_row_count
        };
        estimate.pending_work += row_work * f64::from(row_count);
        Some(row_count)
    }

    /// Starts a new submission. The previous one's `duration` is divided among its passes by their estimates.
    pub fn complete_submission(&mut self, duration: Duration) {
        let error_factor = duration.as_secs_f64() / self.estimate_pending_seconds();
        for estimate in self.passes.iter_mut().filter(|estimate| estimate.pending_work > 0.0) {
            estimate.measured_seconds += estimate.to_seconds(estimate.pending_work) * error_factor;
            estimate.measured_work += std::mem::take(&mut estimate.pending_work);
            estimate.penalty = (estimate.penalty * error_factor.max(MAX_SPEEDUP.recip())).max(1.0);
        }
    }

    /// Replaces the estimates by the means that were measured since the last call.
    pub fn complete_frame(&mut self) {
        for estimate in self.passes.iter_mut().filter(|estimate| estimate.measured_work > 0.0) {
            let mean = estimate.measured_seconds / estimate.measured_work;
            let seconds_per_work = mean.max(estimate.seconds_per_work / MAX_SPEEDUP);
            *estimate = PassEstimate { seconds_per_work, penalty: 1.0, ..PassEstimate::default() };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAX_DURATION: Duration = Duration::from_millis(16);

    fn create_pass(index: usize) -> PlannedPass {
        PlannedPass { id: PassId::from_index(index), extent: [1280, 720], cost: 100, is_divisible: true }
    }

    /// Returns the duration in milliseconds of each submission of a frame on a simulated device.
    fn simulate_frame(budget: &mut SubmissionBudget, pass: &PlannedPass, get_row_ms: fn(u32) -> f64) -> Vec<f64> {
        let mut durations = Vec::new();
        let mut first_row = 0;
        while first_row < pass.extent[1] {
            let row_count = budget.reserve_rows(pass, pass.extent[1] - first_row).unwrap();
            let milliseconds: f64 = (first_row..first_row + row_count).map(get_row_ms).sum();
            budget.complete_submission(Duration::from_secs_f64(milliseconds / 1e3));
            durations.push(milliseconds);
            first_row += row_count;
        }
        budget.complete_frame();
        durations
    }

    fn find_max(durations: &[f64]) -> f64 {
        durations.iter().copied().fold(0.0, f64::max)
    }

    #[test]
    fn fast_frame_is_one_submission() {
        let mut budget = SubmissionBudget::new(MAX_DURATION, false, [false]);
        assert_eq!(simulate_frame(&mut budget, &create_pass(0), |_| 0.002).len(), 1);
    }

    #[test]
    fn user_loop_is_bounded_from_the_first_submission() {
        let mut budget = SubmissionBudget::new(MAX_DURATION, false, [true]);
        let durations = simulate_frame(&mut budget, &create_pass(0), |_| 0.9);
        assert!(find_max(&durations) <= 16.0 && durations.len() <= 46, "{durations:?}");
    }

    #[test]
    fn fast_user_loop_converges_to_one_submission() {
        let mut budget = SubmissionBudget::new(MAX_DURATION, false, [true]);
        assert!(simulate_frame(&mut budget, &create_pass(0), |_| 0.002).len() <= 5);
        assert_eq!(simulate_frame(&mut budget, &create_pass(0), |_| 0.002).len(), 1);
    }

    #[test]
    fn fast_rows_do_not_enlarge_the_strips_of_slow_rows() {
        let get_row_ms = |row| if row < 360 { 0.001 } else { 1.0 };
        let mut budget = SubmissionBudget::new(MAX_DURATION, false, [false]);
        simulate_frame(&mut budget, &create_pass(0), get_row_ms);
        let durations = simulate_frame(&mut budget, &create_pass(0), get_row_ms);
        assert!(find_max(&durations) <= 32.0, "{durations:?}");
    }

    #[test]
    fn indivisible_pass_gets_a_submission_of_its_own() {
        let mut budget = SubmissionBudget::new(MAX_DURATION, false, [false, false]);
        let scene = PlannedPass { cost: 100_000, is_divisible: false, ..create_pass(1) };
        assert_eq!(budget.reserve_rows(&create_pass(0), 720), Some(720));
        assert_eq!(budget.reserve_rows(&scene, 720), None);
        budget.complete_submission(Duration::from_millis(2));
        assert_eq!(budget.reserve_rows(&scene, 720), Some(720));
    }
}
