//! Differential tests of the compiler, over seeded random inputs.
//!
//! `graphs` compares optimized builds with the unoptimized one. `programs` compares node files with the same WGSL run
//! directly by wgpu, which shares no code with the compiler. docs/testing.md gives the commands for long runs.

mod comparison;
mod graph_generator;
mod graphs;
mod identities;
mod oracle;
mod program_generator;
mod programs;

/// Returns the integer in the environment variable `name`, or `default` if it is not set.
fn read_setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap_or_else(|_| panic!("{name} must be an integer")))
}

/// Returns the seed of each case in order. A failure prints its seed, and `SEED` set to that runs it first.
fn iterate_seeds() -> impl Iterator<Item = u64> {
    read_setting("SEED", 0)..
}
