//! The compiler's output for this repository's graphs, against what is committed.
//!
//! `EFFUSE_UPDATE=1 cargo test --test suite snapshots` accepts every change.

mod costs;
mod file_test;
mod stored;

use effuse::compiler::Transform;
use walkdir::{DirEntry, WalkDir};

use self::file_test::{FileTest, load_file_tests};
use self::stored::check_snapshot;
use crate::support::{assert_valid_wgsl, get_repository_path};

/// More generated code than this cannot be reviewed when it changes.
const MAX_GENERATED_WGSL_LINE_COUNT: usize = 8000;

/// The repository's `effuse-test.json` limits these references to the images and the pass summary.
#[test]
fn graphs_match_their_references() {
    effuse::testing::assert_unchanged(get_repository_path(""));
}

#[test]
fn file_tests_match_their_expected_output() {
    let mut failures = Vec::new();
    for file_test in load_file_tests() {
        for pass in file_test.compile(&file_test.options).passes.iter() {
            assert_valid_wgsl(&pass.to_wgsl());
        }
        if let Err(failure) = check_snapshot(&file_test.path, &file_test.format_file()) {
            failures.push(failure);
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// An update cannot accept the loss of a transform, since its file test must still depend on it.
#[test]
fn each_transform_changes_the_output_of_a_file_test() {
    let file_tests = load_file_tests();
    for transform in Transform::ALL {
        let enabling_tests: Vec<&FileTest> =
            file_tests.iter().filter(|file_test| !file_test.options.without.contains(&transform)).collect();
        assert!(!enabling_tests.is_empty(), "no file test enables `{}`", transform.as_str());
        for file_test in enabling_tests {
            let mut disabled_options = file_test.options.clone();
            disabled_options.without.insert(transform);
            let is_applied = file_test.format_output(&file_test.options) != file_test.format_output(&disabled_options);
            assert!(is_applied, "`{}` does not apply to {}", transform.as_str(), file_test.name);
        }
    }
}

#[test]
fn generated_wgsl_stays_within_its_line_limit() {
    let mut line_count = 0;
    for file_test in load_file_tests() {
        line_count += file_test.compile(&file_test.options).format_wgsl_listing().lines().count();
    }
    let is_source = |entry: &DirEntry| {
        entry.depth() == 0 || ![".git", "node_modules", "target"].iter().any(|name| entry.file_name() == *name)
    };
    for entry in WalkDir::new(get_repository_path("")).into_iter().filter_entry(is_source) {
        let entry = entry.unwrap();
        if entry.file_name() == "passes.wgsl" {
            line_count += std::fs::read_to_string(entry.path()).unwrap().lines().count();
        }
    }
    assert!(
        line_count <= MAX_GENERATED_WGSL_LINE_COUNT,
        "the repository has {line_count} lines of generated WGSL, and the limit is {MAX_GENERATED_WGSL_LINE_COUNT}"
    );
}
