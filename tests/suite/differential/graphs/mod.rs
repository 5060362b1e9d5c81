//! Random graphs give the same image however they are compiled and run.

mod baseline;
mod configuration;
mod coverage;

use std::collections::{BTreeMap, BTreeSet};

use effuse::Effect;
use effuse::compiler::Transform;
use fastrand::Rng;

use self::baseline::{Failure, Verdict, check_graph};
use self::configuration::Configuration;
use self::coverage::Coverage;
use super::graph_generator::{GeneratedGraph, build_graph, generate_node_seeds};
use super::{iterate_seeds, read_setting};
use crate::support::get_engine;

/// Removes nodes while the graph still fails, and names the transforms without which it passes.
fn describe_failure(mut node_seeds: Vec<u64>, configurations: &[Configuration], failure: Failure) -> String {
    let find_failure = |node_seeds: &[u64], disabled_transforms: BTreeSet<Transform>| {
        check_graph(node_seeds, configurations, &disabled_transforms, |_, _| {}).err()
    };
    for index in (0..node_seeds.len()).rev() {
        let mut remaining_seeds = node_seeds.clone();
        remaining_seeds.remove(index);
        if !remaining_seeds.is_empty() && find_failure(&remaining_seeds, BTreeSet::new()).is_some() {
            node_seeds = remaining_seeds;
        }
    }
    let is_suspect = |&transform: &Transform| find_failure(&node_seeds, [transform].into()).is_none();
    let suspects: Vec<Transform> = Transform::ALL.into_iter().filter(is_suspect).collect();
    let failure = find_failure(&node_seeds, BTreeSet::new()).unwrap_or(failure);
    let GeneratedGraph { graph, changed_params } = build_graph(&node_seeds, None);
    format!("{failure}\nsuspects: {suspects:?}; changed parameters: {changed_params:?}\n{}", graph.to_json())
}

/// Asserts that few of `graph_count` graphs needed a weak verdict, so that the test cannot pass by rejecting them.
fn assert_weak_verdicts_are_rare(verdict_counts: &BTreeMap<Verdict, u64>, graph_count: u64) {
    for (verdict, max_count) in [
        (Verdict::RejectedAsConstant, 10 + graph_count / 4),
        (Verdict::RejectedAsUnstable, 3 + graph_count / 20),
        (Verdict::MatchWithLiveLiterals, 1 + graph_count / 200),
    ] {
        let count = verdict_counts.get(&verdict).copied().unwrap_or(0);
        assert!(count <= max_count, "{count} graphs have the verdict {verdict:?}");
    }
}

#[test]
fn random_graphs_render_the_same_in_every_configuration() {
    let graph_count = read_setting("GRAPHS", 120);
    let mut coverage = Coverage::new(graph_count);
    let mut verdict_counts = BTreeMap::<Verdict, u64>::new();
    let mut failed_seeds = Vec::new();
    let mut compared_count = 0;
    for seed in iterate_seeds() {
        if compared_count == graph_count {
            break;
        }
        let mut rng = Rng::with_seed(seed);
        let node_seeds = generate_node_seeds(&mut rng);
        let configurations = Configuration::pick_pair(&mut rng);
        let record_build = |configuration, effect: &mut Effect| coverage.record_build(configuration, effect);
        match check_graph(&node_seeds, &configurations, &BTreeSet::new(), record_build) {
            Ok(verdict) => {
                *verdict_counts.entry(verdict).or_default() += 1;
                compared_count += u64::from(!verdict.is_rejection());
            }
            Err(failure) => {
                println!("SEED={seed}: {}", describe_failure(node_seeds, &configurations, failure));
                failed_seeds.push(seed);
                compared_count += 1;
            }
        }
        assert_weak_verdicts_are_rare(&verdict_counts, graph_count);
    }
    println!("{graph_count} graphs on {}: {verdict_counts:?}", get_engine().get_adapter_info().name);
    assert!(failed_seeds.is_empty(), "the graphs of the seeds {failed_seeds:?} differ");
    coverage.assert_complete();
}
