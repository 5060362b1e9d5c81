//! `effuse test`, on a user's project.

use std::fs;

use serde_json::{Value, json};

use crate::support::{TempDirectory, assert_contains_all, create_expression_node};

const ALLOW_CODE_CHANGES: &str = r#"{ "allow_code_changes": true }"#;

/// A project with one graph, `effects/glow.json`, which is an expression.
struct Project {
    directory: TempDirectory,
    test_cases: Value,
}

impl Project {
    /// Creates the graph with the expression `code` and with `test_cases`, and stores its references.
    fn with_references(code: &str, test_cases: Value) -> Self {
        let project = Self { directory: TempDirectory::new(), test_cases };
        project.write_graph(code);
        project.directory.run_effuse("test --update").assert_exit_code(0);
        project
    }

    fn write_graph(&self, code: &str) {
        let nodes = json!({ "out": create_expression_node(code) });
        let keys = json!({ "nodes": nodes, "preview": { "size": [64, 32] }, "tests": self.test_cases });
        self.directory.write_graph("effects/glow.json", keys);
    }
}

#[test]
fn a_missing_graph_or_reference_is_a_failure() {
    let project = Project { directory: TempDirectory::new(), test_cases: json!({}) };
    let directory = &project.directory;
    directory.run_effuse("test").assert_failure(1, &["no graphs"]);
    project.write_graph("uv.x");
    directory.run_effuse("test").assert_failure(1, &["no reference", "--update"]);
    directory.run_effuse("test --update").assert_exit_code(0);
    directory.run_effuse("test").assert_exit_code(0);
    fs::remove_file(directory.get_path("effects/references/glow/preview.png")).unwrap();
    directory.run_effuse("test").assert_failure(1, &["no reference", "preview.png"]);
    directory.run_effuse("test --compile-only").assert_exit_code(0);
    directory.write_file("effects/glow.json", "{");
    directory.run_effuse("test --compile-only").assert_failure(1, &["FAIL effects/glow.json, graph"]);
}

#[test]
fn a_change_is_reported_as_a_diff_a_page_and_junit_with_escaped_names() {
    let project = Project::with_references("uv.x", json!({ "../<script>&": { "time": 3 } }));
    project.write_graph("uv.y");
    project.directory.run_effuse("test").assert_failure(1, &["WGSL: changed", "\n-", "\n+", "% of pixels differ"]);

    let page = project.directory.read_text("effuse-report/index.html");
    assert_eq!(page.matches("src=\"data:image/png;base64,").count(), 3);
    assert_eq!(page.matches("<script").count(), 1, "the page must have only its own script");
    let junit = project.directory.read_text("effuse-report/junit.xml");
    assert_eq!(junit.matches("<script").count(), 0);
    assert_contains_all(&junit, &["<failure", "&lt;script&gt;&amp;"]);
}

#[test]
fn a_change_of_alpha_of_a_few_pixels_or_of_the_mean_fails() {
    let project = Project::with_references("vec4f(uv, 0.0, 1.0)", json!({}));
    project.directory.write_file("effuse-test.json", ALLOW_CODE_CHANGES);
    let changed_alpha = "vec4f(uv, 0.0, 0.9)";
    let changed_pixels = "vec4f(uv, f32(distance(pixel, vec2f(9)) < 2.0), 1.0)";
    let changed_mean = "vec4f(uv, 0.008, 1.0)";
    for code in [changed_alpha, changed_pixels, changed_mean] {
        project.write_graph(code);
        project.directory.run_effuse("test").assert_failure(1, &["FAIL effects/glow.json, image preview"]);
    }
}

#[test]
fn each_tolerance_key_accepts_the_change_that_it_names() {
    let project = Project::with_references("vec3f(step(32.0, pixel.x), 0.0, 0.0)", json!({}));
    for (code, tolerance) in [
        ("vec3f(step(32.0, pixel.x), 0.02 * f32(pixel.x < 4.0), 0.0)", json!({ "levels": 5 })),
        ("vec3f(step(31.0 + 2.0 * step(16.0, pixel.y), pixel.x), 0.0, 0.0)", json!({ "edge_share": 0.02 })),
        ("vec3f(step(32.0, pixel.x), f32(all(pixel < vec2f(2.0))), 0.0)", json!({ "other_share": 0.002 })),
        ("vec3f(step(32.0, pixel.x), 0.008, 0.0)", json!({ "drift": 2.5 })),
    ] {
        project.write_graph(code);
        project.directory.write_file("effuse-test.json", ALLOW_CODE_CHANGES);
        project.directory.run_effuse("test").assert_failure(1, &["image preview"]);
        let settings = json!({ "allow_code_changes": true, "tolerance": tolerance });
        project.directory.write_file("effuse-test.json", settings.to_string());
        project.directory.run_effuse("test").assert_exit_code(0);
    }
}

#[test]
fn changed_code_with_unchanged_images_passes_only_if_allowed() {
    let project = Project::with_references("uv.x", json!({}));
    project.write_graph("sqrt(uv.x * uv.x)");
    project.directory.run_effuse("test").assert_failure(1, &["WGSL: changed"]);
    project.directory.write_file("effuse-test.json", ALLOW_CODE_CHANGES);
    project.directory.run_effuse("test").assert_exit_code(0);
    project.directory.run_effuse("test --compile-only").assert_failure(1, &["WGSL: changed"]);
}

#[test]
fn a_summary_snapshot_pins_the_passes_and_the_images_but_no_code() {
    let project = Project::with_references("abs(uv.x - 0.5)", json!({}));
    let directory = &project.directory;
    let wgsl_path = directory.get_path("effects/references/glow/passes.wgsl");
    directory.write_file("effuse-test.json", r#"{ "code_snapshot": "summary" }"#);
    directory.run_effuse("test").assert_failure(1, &["plan: changed"]);
    assert!(wgsl_path.exists(), "only an update removes a file");
    directory.run_effuse("test --update").assert_exit_code(0);
    assert!(!wgsl_path.exists());

    project.write_graph("max(uv.x - 0.5, 0.5 - uv.x)");
    directory.run_effuse("test").assert_exit_code(0);
    project.write_graph("abs(uv.x - 0.6)");
    directory.run_effuse("test").assert_failure(1, &["image preview"]);
    let nodes = json!({ "buffer": { "type": "buffer", "input": "@uv.x" }, "out": { "type": "abs", "x": "@buffer" } });
    directory.write_graph("effects/glow.json", json!({ "nodes": nodes }));
    directory.run_effuse("test --compile-only").assert_failure(1, &["plan: changed", "+Pass 2"]);

    directory.write_file("effuse-test.json", r#"{ "code_snapshot": "none" }"#);
    directory.run_effuse("test --compile-only").assert_failure(1, &["effuse-test.json", "`full` or `summary`"]);
}

#[test]
fn an_update_removes_no_image_of_a_current_case() {
    let project = Project::with_references("uv.x", json!({ "": {}, "a": {}, "a.b": {} }));
    project.directory.run_effuse("test --update").assert_exit_code(0);
    project.directory.run_effuse("test").assert_exit_code(0);
}

#[test]
fn a_classic_hash_has_a_reference_for_each_adapter() {
    let directory = TempDirectory::new();
    directory.write_graph("noise.json", json!({ "nodes": { "out": { "type": "value_noise", "hash": "classic" } } }));
    directory.run_effuse("test --update").assert_exit_code(0);
    let mut paths = fs::read_dir(directory.get_path("references/noise")).unwrap().map(|entry| entry.unwrap().path());
    let own_image_path = paths.find(|path| path.extension().unwrap() == "png").unwrap();
    let other_image_path = own_image_path.with_file_name("preview.other-gpu-vulkan.png");
    fs::rename(&own_image_path, &other_image_path).unwrap();
    directory.run_effuse("test").assert_failure(1, &["no reference"]);
    directory.run_effuse("test --update").assert_exit_code(0);
    assert!(own_image_path.exists() && other_image_path.exists());
}

#[test]
fn a_change_to_the_per_frame_program_fails_without_a_gpu() {
    let project = Project::with_references("uv.x * sin(t * 2.5)", json!({}));
    project.write_graph("uv.x * sin(t * 2.75)");
    project.directory.run_effuse("test --compile-only").assert_failure(1, &["plan: changed", "2.75"]);
}
