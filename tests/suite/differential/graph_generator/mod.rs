//! Generates random graphs over the whole node library.

mod builder;
mod files;
mod formulas;
mod inputs;
mod perturbation;
mod wire;

use fastrand::Rng;

use self::builder::Builder;
pub use self::builder::GeneratedGraph;
pub use self::perturbation::{PERTURBATION_PARAM, Perturbation, ROUNDING_ERROR};

/// Returns one seed for each node. Any subset of them also gives a graph, so a failure shrinks by removing seeds.
pub fn generate_node_seeds(rng: &mut Rng) -> Vec<u64> {
    (0..rng.usize(2..=8)).map(|_| rng.u64(..)).collect()
}

/// Builds the graph of `node_seeds`. `perturbation` adds nodes to each wire, and changes no random choice.
pub fn build_graph(node_seeds: &[u64], perturbation: Option<Perturbation>) -> GeneratedGraph {
    let mut builder = Builder::new(perturbation);
    for (index, &seed) in node_seeds.iter().enumerate() {
        builder.add_random_node(&format!("n{index}"), seed);
    }
    builder.finish_graph()
}
