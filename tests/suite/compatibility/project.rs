//! What a user's project depends on besides the API: its test setup, and the names of packages and features.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{CommandOutput, TempDirectory, create_expression_node, get_repository_path};

/// Every key that release 0.1.0's docs/testing.md lists.
const TEST_SETTINGS: &str = r#"{
    "allow_code_changes": true,
    "tolerance": { "levels": 5, "edge_share": 0.005, "other_share": 0.0005, "drift": 0.75 }
}"#;

#[test]
fn assert_unchanged_accepts_the_documented_settings_and_reference_paths() {
    let directory = TempDirectory::new();
    directory.write_file("effects/effuse-test.json", TEST_SETTINGS);
    directory.write_graph(
        "effects/glow.json",
        json!({
            "params": { "rain": { "type": "float" } },
            "nodes": { "out": create_expression_node("uv.x * sin(t)") },
            "tests": { "drizzle": { "time": 12, "set": { "rain": 0.2 } }, "portrait": { "size": [18, 32] } },
        }),
    );
    directory.run_effuse("test --update").assert_exit_code(0);
    for name in ["plan.txt", "passes.wgsl", "drizzle.png", "portrait.png"] {
        assert!(directory.get_path("effects/references/glow").join(name).is_file(), "{name} is missing");
    }
    effuse::testing::assert_unchanged(directory.get_path("effects").to_str().unwrap());
}

#[test]
fn packages_keep_their_features_and_programs() {
    let mut command = Command::new(env!("CARGO"));
    command.args(["metadata", "--no-deps", "--offline", "--format-version=1"]).current_dir(get_repository_path(""));
    let metadata = CommandOutput::from(command.output().unwrap()).parse_json();
    let find_by_name = |items: &Value, name: &str| {
        let item = items.as_array().unwrap().iter().find(|item| item["name"] == name);
        item.unwrap_or_else(|| panic!("`{name}` is missing")).clone()
    };

    let library = find_by_name(&metadata["packages"], "effuse");
    assert_eq!(library["manifest_path"], json!(get_repository_path("engine").join("Cargo.toml")));
    let default_features = library["features"]["default"].as_array().unwrap();
    for feature in ["decoders", "shipped", "testing", "watch"] {
        assert!(default_features.contains(&feature.into()), "`{feature}` is not a default feature");
    }
    for (package_name, program_name) in [("effuse-cli", "effuse"), ("effuse-editor", "effuse-editor")] {
        let package = find_by_name(&metadata["packages"], package_name);
        assert_eq!(find_by_name(&package["targets"], program_name)["kind"], json!(["bin"]));
    }
}
