//! `render --watch`, as files and directories are replaced.

use std::fs;

use serde_json::json;

use crate::support::{RunningCommand, TempDirectory, wait_until};

/// Writes `model.gltf` and its buffer `model.bin`: one triangle around the origin.
pub(super) fn write_triangle_model(directory: &TempDirectory, radius: f32) {
    let model = json!({
        "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{
            "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [-9, -9, 0], "max": [9, 9, 0],
        }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }], "buffers": [{ "uri": "model.bin", "byteLength": 36 }],
    });
    directory.write_file("model.gltf", model.to_string());
    write_triangle_buffer(directory, radius);
}

fn write_triangle_buffer(directory: &TempDirectory, radius: f32) {
    let positions = [-radius, -radius, 0.0, radius, -radius, 0.0, 0.0, radius, 0.0];
    directory.write_file("model.bin", positions.map(f32::to_le_bytes).as_flattened());
}

fn write_gray_node(directory: &TempDirectory, name: &str, level: u8) {
    directory.write_file(name, format!("fn main() -> f32 {{ return {level}.0 / 255.0; }}"));
}

#[track_caller]
fn wait_for_level(directory: &TempDirectory, level: u8) {
    let is_rendered = || directory.get_path("out.png").exists() && directory.read_image("out.png")[(0, 0)][0] == level;
    wait_until(&format!("out.png has the level {level}"), is_rendered);
}

#[test]
fn a_directory_that_is_removed_or_renamed_is_watched_again() {
    let directory = TempDirectory::new();
    directory.write_graph("graph.json", json!({ "nodes": { "out": { "type": "./build/nodes/gray.wgsl" } } }));
    write_gray_node(&directory, "build/nodes/gray.wgsl", 10);
    let command = RunningCommand::spawn(directory.build_command("render graph.json -o out.png --size 1x1 --watch"));
    wait_for_level(&directory, 10);
    fs::remove_dir_all(directory.get_path("build")).unwrap();
    command.wait_for_message("gray.wgsl");
    for level in [20, 30] {
        write_gray_node(&directory, "build/nodes/gray.wgsl", level);
        wait_for_level(&directory, level);
    }
    write_gray_node(&directory, "next/nodes/gray.wgsl", 40);
    fs::rename(directory.get_path("build"), directory.get_path("previous")).unwrap();
    fs::rename(directory.get_path("next"), directory.get_path("build")).unwrap();
    wait_for_level(&directory, 40);
    write_gray_node(&directory, "build/nodes/gray.wgsl", 50);
    wait_for_level(&directory, 50);
}

#[cfg(unix)]
#[test]
fn the_working_directory_and_a_link_may_be_replaced() {
    let directory = TempDirectory::new();
    let create_project = |target: &str| {
        directory.write_graph("project/graph.json", json!({ "nodes": { "out": { "type": "./link.wgsl" } } }));
        std::os::unix::fs::symlink(target, directory.get_path("project/new")).unwrap();
        fs::rename(directory.get_path("project/new"), directory.get_path("project/link.wgsl")).unwrap();
    };
    write_gray_node(&directory, "dark.wgsl", 10);
    write_gray_node(&directory, "light.wgsl", 200);
    create_project("../dark.wgsl");
    let mut command = directory.build_command("render graph.json -o ../out.png --size 1x1 --watch");
    command.current_dir(directory.get_path("project"));
    let _command = RunningCommand::spawn(command);
    wait_for_level(&directory, 10);
    fs::remove_dir_all(directory.get_path("project")).unwrap();
    create_project("../light.wgsl");
    wait_for_level(&directory, 200);
    write_gray_node(&directory, "light.wgsl", 220);
    wait_for_level(&directory, 220);
    fs::remove_file(directory.get_path("project/link.wgsl")).unwrap();
    std::os::unix::fs::symlink("../dark.wgsl", directory.get_path("project/link.wgsl")).unwrap();
    wait_for_level(&directory, 10);
}

#[test]
fn a_change_to_the_buffer_of_a_model_renders_again() {
    let directory = TempDirectory::new();
    write_triangle_model(&directory, 9.0);
    let mesh = json!({ "type": "model", "source": "model.gltf", "surface": "#ffffff" });
    let scene = json!({ "type": "scene", "mesh": "@mesh", "eye": [0, 0, 3], "background": "#000000" });
    directory.write_graph("graph.json", json!({ "nodes": { "mesh": mesh, "out": scene } }));
    let _command = RunningCommand::spawn(directory.build_command("render graph.json -o out.png --size 8x8 --watch"));
    wait_for_level(&directory, 255);
    write_triangle_buffer(&directory, 0.1);
    wait_for_level(&directory, 0);
}
