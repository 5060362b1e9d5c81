//! Verifies that the generated graphs exercise every transform.

use std::collections::BTreeMap;

use effuse::compiler::Transform;
use effuse::{Effect, Plan};

use super::configuration::{Configuration, SIZE, get_frame_time};

/// Each transform must change the plan of one graph in this many.
const GRAPHS_PER_APPLICATION: u64 = 200;

/// Counts that stop at `required_count`, since each increment costs a compilation or a measurement.
pub struct Coverage {
    required_count: u64,
    /// The number of builds that each transform changed.
    application_counts: BTreeMap<Transform, u64>,
    /// The number of builds in which a pass ran with its cell tables, and its fallback did not.
    table_run_count: u64,
}

impl Coverage {
    pub fn new(graph_count: u64) -> Self {
        Self {
            required_count: graph_count.div_ceil(GRAPHS_PER_APPLICATION),
            application_counts: Transform::ALL.into_iter().map(|transform| (transform, 0)).collect(),
            table_run_count: 0,
        }
    }

    pub fn record_build(&mut self, configuration: Configuration, effect: &mut Effect) {
        let plan_text = format_plan(effect.plan());
        for (&transform, count) in &mut self.application_counts {
            if *count < self.required_count {
                let options = configuration.create_options([transform].into());
                let plan_without_transform = effuse::compile(effect.get_graph(), &options).unwrap();
                *count += u64::from(format_plan(&plan_without_transform) != plan_text);
            }
        }
        if self.table_run_count < self.required_count
            && let Some(fallback_index) = effect.plan().passes.iter().position(|pass| pass.is_fallback)
        {
            // A fallback follows the pass that it replaces, which has a time only if it ran.
            let pass_times = effect.measure_pass_times(SIZE, get_frame_time(effect.get_graph())).unwrap();
            self.table_run_count += u64::from(pass_times[fallback_index - 1].is_some());
        }
    }

    pub fn assert_complete(&self) {
        for (transform, &count) in &self.application_counts {
            assert!(count >= self.required_count, "{transform:?} applied to only {count} builds");
        }
        assert!(self.table_run_count >= self.required_count, "cell tables ran in only {} builds", self.table_run_count);
    }
}

fn format_plan(plan: &Plan) -> String {
    format!("{plan}{}", plan.format_wgsl_listing())
}
