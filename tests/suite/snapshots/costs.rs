//! Pins pass counts and estimated costs in `tests/costs.md`, so that a lost optimization shows with no timing.

use effuse::{Graph, Options, Plan};

use super::file_test::{Device, load_file_tests};
use super::stored::check_snapshot;
use crate::support::get_repository_path;

const HEADER: &str = "\
# Pass counts and costs

This file is generated; see [Testing](../docs/testing.md#snapshots). A cost is the compiler's estimate of the
instructions for one pixel, summed over the passes. Helpers are the passes that the optimizer adds: tables, tile masks,
caches and fallbacks. Shipped graphs have every transform enabled, and file tests only their own.

| Graph                             | GPU passes |  Cost | Helpers |  Cost | Software passes |  Cost | Helpers |  Cost |
|-----------------------------------|-----------:|------:|--------:|------:|----------------:|------:|--------:|------:|
";

#[derive(Default)]
struct PassTotal {
    count: usize,
    cost: u64,
}

/// Sums the helper passes of `plan` if `is_helper` is set, and otherwise the other passes.
fn sum_passes(plan: &Plan, is_helper: bool) -> PassTotal {
    let mut total = PassTotal::default();
    for pass in plan.passes.iter().filter(|pass| pass.is_helper == is_helper) {
        total.count += 1;
        total.cost += u64::from(pass.cost);
    }
    total
}

/// Returns the row of the graph `name`, which `compile_for` compiles for each device.
fn format_row(name: &str, compile_for: impl Fn(Device) -> Plan) -> String {
    let mut row = format!("| {name:33} |");
    for (device, count_width) in [(Device::Gpu, 10), (Device::Software, 15)] {
        let plan = compile_for(device);
        let main = sum_passes(&plan, false);
        let helpers = sum_passes(&plan, true);
        row += &format!(" {:count_width$} | {:5} | {:7} | {:5} |", main.count, main.cost, helpers.count, helpers.cost);
    }
    row + "\n"
}

#[test]
fn pass_counts_and_costs_match_their_table() {
    let mut table = HEADER.to_owned();
    for name in effuse::graph::list_shipped_graphs() {
        let graph = Graph::shipped(name).unwrap();
        table += &format_row(name, |device| {
            effuse::compile(&graph, &Options::default().with_device(device.to_profile())).unwrap()
        });
    }
    for file_test in load_file_tests() {
        table += &format_row(&file_test.name, |device| {
            file_test.compile(&file_test.options.clone().with_device(device.to_profile()))
        });
    }
    if let Err(failure) = check_snapshot(&get_repository_path("tests/costs.md"), &table) {
        panic!("{failure}");
    }
}
