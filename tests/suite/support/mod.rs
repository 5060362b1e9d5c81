//! Fixtures and assertions that the tests share.

mod assertions;
mod directory;
mod frame;
mod graphs;
mod process;
pub mod textures;

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use effuse::library::Definition;
use effuse::{Catalog, Engine};
use proptest::test_runner::{Config, RngSeed, TestRunner};

pub use self::assertions::{
    assert_contains_all, assert_near, assert_valid_wgsl, is_near, measure_max_difference, measure_max_level_difference,
};
pub use self::directory::TempDirectory;
pub use self::frame::Frame;
pub use self::graphs::{
    build_document, build_expression_graph, build_node_chain, create_constant_origin, create_expression_node,
    create_node_file_graph, get_compile_errors, parse_graph,
};
pub use self::process::{CommandOutput, RunningCommand, wait_until};

/// A time at which an f32 has a resolution of a quarter of a second.
pub const SECONDS_PER_MONTH: f64 = 30.0 * 86400.0;

/// Returns the engine of the one device that all tests use.
pub fn get_engine() -> &'static Engine {
    static ENGINE: LazyLock<Engine> = LazyLock::new(|| Engine::headless().expect("the tests need an adapter"));
    &ENGINE
}

/// Returns the absolute form of `path`, which is relative to the repository's root.
pub fn get_repository_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the crate is in the workspace").join(path)
}

/// Returns the definition of every built-in node.
pub fn list_library_nodes() -> Vec<Arc<Definition>> {
    Catalog::builtin().list_definitions().map(Result::unwrap).collect()
}

/// Returns a runner for `case_count` cases that `seed` determines, so that every run tests the same ones.
pub fn create_property_runner(case_count: u32, seed: u64) -> TestRunner {
    TestRunner::new(Config {
        cases: case_count,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    })
}
