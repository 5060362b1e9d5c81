//! The exit codes, messages and output files of the `effuse` command.

use serde_json::{Value, json};

use crate::support::{
    CommandOutput, RunningCommand, TempDirectory, assert_contains_all, assert_valid_wgsl, create_expression_node,
};

/// The contents of an output file that a failed command must not change.
const EXISTING_CONTENTS: &str = "existing contents";

/// Returns a directory with `solid.json`, whose output is its parameter `paint` times its parameter `gain`.
fn create_solid_color_project() -> TempDirectory {
    let directory = TempDirectory::new();
    let keys = json!({
        "params": { "paint": { "type": "color", "default": "#000000" }, "gain": { "type": "float", "default": 1 } },
        "nodes": { "out": { "type": "multiply", "a": "$paint", "b": "$gain" } },
        "preview": { "size": [6, 4] },
    });
    directory.write_graph("solid.json", keys);
    directory
}

#[test]
fn render_applies_parameters_and_defaults_to_the_preview_size() {
    let directory = create_solid_color_project();
    directory.run_effuse("render solid.json -o solid.png --set paint=#804020 --set gain=.5").assert_exit_code(0);
    let image = directory.read_image("solid.png");
    assert_eq!(image.dimensions(), (6, 4));
    assert_eq!(image[(3, 2)].0, [0x40, 0x20, 0x10, 0xff]);
}

#[test]
fn a_shipped_graph_renders_by_name_in_any_directory() {
    let directory = TempDirectory::new();
    directory.run_effuse("render water -o water.png --size 48x27").assert_exit_code(0);
    let image = directory.read_image("water.png");
    assert_ne!(image[(24, 2)], image[(24, 24)]);
    directory.run_effuse("render watr -o water.png").assert_failure(1, &["did you mean `water`"]);
}

#[test]
fn invalid_arguments_exit_with_2_and_an_invalid_graph_with_1_and_both_keep_the_output() {
    let directory = create_solid_color_project();
    directory.write_graph("bad.json", json!({ "nodes": { "out": { "type": "blurr" } } }));
    directory.write_file("old.png", EXISTING_CONTENTS);
    for (arguments, exit_code, phrase) in [
        ("solid.json --size 0x4", 2, "1920x1080"),
        ("solid.json --set gian=1", 2, "did you mean `gain`"),
        ("solid.json --set gain=lots", 2, "gain"),
        ("solid.json --size 99999x1", 1, "limit"),
        ("bad.json", 1, "did you mean `blur`"),
        ("missing.json", 1, "missing.json"),
    ] {
        directory.run_effuse(&format!("render -o old.png {arguments}")).assert_failure(exit_code, &[phrase]);
    }
    assert_eq!(directory.read_text("old.png"), EXISTING_CONTENTS);
    assert_eq!(directory.list_file_names(), ["bad.json", "old.png", "solid.json"]);
}

#[test]
fn without_an_adapter_rendering_names_the_driver_and_compiling_works() {
    let directory = create_solid_color_project();
    let run_without_adapter =
        |arguments| CommandOutput::capture(directory.build_command(arguments).env("WGPU_BACKEND", "noop"));
    run_without_adapter("render solid.json -o solid.png").assert_failure(1, &["mesa-vulkan-drivers"]);
    run_without_adapter("test --update").assert_failure(1, &["mesa-vulkan-drivers"]);
    run_without_adapter("check solid.json").assert_exit_code(0);
    run_without_adapter("test --update --compile-only").assert_exit_code(0);
}

#[test]
fn frames_are_the_same_however_a_sequence_is_split() {
    let directory = TempDirectory::new();
    let nodes = json!({
        "wave": create_expression_node("fract(uv.x + 7.0 * t)"),
        "previous": { "type": "previous_frame", "input": "@out" },
        "out": { "type": "mix", "a": "@previous", "b": "@wave", "t": 0.3 },
    });
    directory.write_graph("feedback.json", json!({ "nodes": nodes }));
    for flags in ["-o full_##.png --frames 6", "-o part_%02d.png --frames 2 --time 0.133333 --first-number 4"] {
        directory.run_effuse(&format!("render feedback.json --size 16x4 --fps 30 {flags}")).assert_exit_code(0);
    }
    assert_ne!(directory.read_bytes("full_04.png"), directory.read_bytes("full_05.png"));
    assert_eq!(directory.read_bytes("full_04.png"), directory.read_bytes("part_04.png"));
    assert_eq!(directory.read_bytes("full_05.png"), directory.read_bytes("part_05.png"));
}

#[test]
fn the_json_of_compile_has_its_documented_keys() {
    let output = TempDirectory::new().run_effuse("compile giraffe --json").parse_json();
    assert!(output["compile_ms"].is_number());
    assert_eq!(output["per_frame_nodes"], json!(["cells"]));
    let passes = output["passes"].as_array().unwrap();
    let helpers = output["helpers"].as_array().unwrap();
    assert_eq!((passes.len(), helpers.len()), (1, 2));
    for pass in passes.iter().chain(helpers) {
        assert_valid_wgsl(pass["wgsl"].as_str().unwrap());
        assert!(pass["reason"].is_string() && pass["writes"].is_string() && pass["cost"].is_u64(), "{pass}");
        assert_eq!(pass["nodes"][0], "cells");
    }
}

#[test]
fn compile_prints_the_ir_after_each_transform() {
    let directory = TempDirectory::new();
    assert_contains_all(
        &directory.run_effuse("compile rain --ir").stdout,
        &["// After `lower`:", "// After `schedule`:"],
    );
    directory.run_effuse("compile rain --ir --json").assert_failure(2, &["--ir", "--json"]);
}

#[test]
fn the_json_of_bench_has_its_documented_keys() {
    let output = create_solid_color_project().run_effuse("bench solid.json --frames 2 --size 6x4 --json").parse_json();
    assert!(output["ms_per_frame"].is_number() && output["host_us"].is_number(), "{output}");
    assert!(output["passes"][0]["ms"].is_number() && output["adapter"].is_string(), "{output}");
    assert!(output["stage"] == "fragment" || output["stage"] == "compute", "{output}");
    assert_eq!(output["size"], json!([6, 4]));
    assert_eq!(output["frames"], 2);
}

#[test]
fn the_json_of_nodes_lists_each_node_by_name() {
    let output = TempDirectory::new().run_effuse("nodes --json").parse_json();
    let names: Vec<&str> = output.as_array().unwrap().iter().map(|node| node["name"].as_str().unwrap()).collect();
    assert!(names.contains(&"drop_layer"));
    assert_eq!(names.len(), effuse::Catalog::default().list_definitions().count());
}

#[test]
fn fmt_is_idempotent_and_its_check_changes_nothing() {
    let directory = TempDirectory::new();
    let text = r#"{"output":"@a","nodes":{"a":{"x":0.2509804,"type":"unknown_type"}},"unknown_key":[1],"effuse":1}"#;
    directory.write_file("a.json", text);
    directory.run_effuse("fmt --check a.json").assert_failure(1, &["a.json"]);
    assert_eq!(directory.read_text("a.json"), text);
    directory.run_effuse("fmt a.json").assert_exit_code(0);
    directory.run_effuse("fmt --check a.json").assert_exit_code(0);
    let original: Value = serde_json::from_str(text).unwrap();
    let formatted: Value = serde_json::from_str(&directory.read_text("a.json")).unwrap();
    assert_eq!(formatted, original);
}

#[test]
fn the_schema_lists_nodes_and_completions_list_flags() {
    let directory = TempDirectory::new();
    assert_contains_all(&directory.run_effuse("schema").parse_json().to_string(), &["\"drop_layer\"", "\"sigma\""]);
    assert_contains_all(&directory.run_effuse("completions bash").stdout, &["--no-optimize"]);
}

#[test]
fn watch_renders_again_after_an_error() {
    let directory = TempDirectory::new();
    let write_graph =
        |input: Value| directory.write_graph("gray.json", json!({ "nodes": { "out": { "type": "abs", "x": input } } }));
    write_graph(json!(0));
    let command = RunningCommand::spawn(directory.build_command("render gray.json -o gray.png --size 2x2 --watch"));
    command.wait_for_message("wrote");
    write_graph(json!("@missing"));
    command.wait_for_message("missing");
    write_graph(json!(1));
    command.wait_for_message("wrote");
    assert_eq!(directory.read_image("gray.png")[(0, 0)].0, [255; 4]);
}

#[cfg(unix)]
#[test]
fn an_interrupt_keeps_the_existing_video_and_leaves_no_temporary_file() {
    let directory = create_solid_color_project();
    directory.write_file("old.mp4", EXISTING_CONTENTS);
    let mut command = RunningCommand::spawn(directory.build_command("render solid.json -o old.mp4 --frames 9999999"));
    crate::support::wait_until("the temporary file exists", || directory.list_file_names().len() == 3);
    let interrupt = format!("kill -INT {}", command.get_id());
    CommandOutput::capture(std::process::Command::new("sh").args(["-c", &interrupt])).assert_exit_code(0);
    command.wait_for_message("interrupted");
    assert_eq!(command.wait_for_exit(), Some(130));
    assert_eq!(directory.read_text("old.mp4"), EXISTING_CONTENTS);
    assert_eq!(directory.list_file_names(), ["old.mp4", "solid.json"]);
}

/// A file size limit makes a write fail partway, as a full disk does.
#[cfg(unix)]
#[test]
fn a_failed_write_keeps_the_existing_image_and_leaves_no_temporary_file() {
    let directory = TempDirectory::new();
    directory.write_graph("noise.json", json!({ "nodes": { "out": { "type": "white_noise" } } }));
    directory.write_file("old.exr", EXISTING_CONTENTS);
    let render = directory.build_command("render noise.json -o old.exr --size 256x256");
    let mut limited_render = std::process::Command::new("sh");
    limited_render.args(["-c", "trap '' XFSZ; ulimit -f 16; exec \"$@\"", "sh"]);
    limited_render.arg(render.get_program()).args(render.get_args());
    limited_render.current_dir(directory.get_path("")).env("MESA_SHADER_CACHE_DISABLE", "true");
    CommandOutput::capture(&mut limited_render).assert_failure(1, &["old.exr", "too large"]);
    assert_eq!(directory.read_text("old.exr"), EXISTING_CONTENTS);
    assert_eq!(directory.list_file_names(), ["noise.json", "old.exr"]);
}

#[test]
fn effuse_nodes_extends_the_catalog_and_an_invalid_file_affects_only_its_own_node() {
    let directory = TempDirectory::new();
    directory.write_file("custom/half.wgsl", "/// Half of `x`.\nfn main(x: f32) -> f32 { return 0.5 * x; }");
    directory.write_file("custom/latin.wgsl", b"/// Caf\xe9.\nfn main() -> f32 { return 1.0; }");
    directory.write_graph("good.json", json!({ "nodes": { "out": { "type": "half", "x": 0.4 } } }));
    directory.write_graph("bad.json", json!({ "nodes": { "out": { "type": "latin" } } }));
    let run_with_nodes =
        |arguments| CommandOutput::capture(directory.build_command(arguments).env("EFFUSE_NODES", "custom"));
    run_with_nodes("render good.json -o good.png --size 1x1").assert_exit_code(0);
    assert_eq!(directory.read_image("good.png")[(0, 0)].0, [51, 51, 51, 255]);
    run_with_nodes("check bad.json").assert_failure(1, &["latin.wgsl", "UTF-8"]);
}
