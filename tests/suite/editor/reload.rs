//! Reloading the graph, node files and the catalog when they change on disk.

use std::fs;

use effuse::Catalog;
use effuse::fs::write_atomically;
use egui::{Key, pos2};
use serde_json::json;

use super::create_sample_graph;
use super::driver::{CTRL, EditorDriver};
use super::images::{assert_images_match, render_with_cli};
use crate::support::TempDirectory;

/// Returns a node file whose output has the WGSL expression `green` as its green channel, on line 4.
fn create_tint_source(green: &str) -> String {
    format!(
        "/// Tints.\n///\n/// - x = 0: The red channel.\nfn main(x: f32) -> vec3f {{ return vec3f(x, {green}, 0.0); }}\n"
    )
}

#[test]
fn a_changed_graph_file_is_reloaded_but_never_over_unsaved_changes() {
    let directory = TempDirectory::new();
    let mut graph = create_sample_graph();
    let mut driver = EditorDriver::open_json(&directory, &graph);
    let mut write_factor = |factor: f64| {
        graph["nodes"]["soft"]["b"] = factor.into();
        write_atomically(&directory.get_path("graph.json"), graph.to_string().as_bytes()).unwrap();
    };
    driver.wait_for_preview();
    write_factor(0.5);
    driver.wait_until(|driver| driver.get_input("soft", "b") == 0.5);

    driver.add_node("uv", pos2(400.0, 740.0));
    write_factor(0.75);
    driver.wait_until(|driver| driver.has_label("The file has changed on disk"));
    assert_eq!(driver.get_input("soft", "b"), 0.5);
    driver.click_widget("Load the file");
    assert_eq!(driver.get_input("soft", "b"), 0.75);
    driver.press_key(CTRL, Key::Z);
    assert!(driver.get_graph().nodes.contains_key("uv"));

    write_factor(0.25);
    driver.wait_until(|driver| driver.has_label("The file has changed on disk"));
    driver.click_widget("Keep my changes");
    assert_eq!(driver.get_input("soft", "b"), 0.5);
    assert!(driver.get_document().is_modified() && !driver.has_label("The file has changed on disk"));
}

#[test]
fn a_changed_node_file_is_reloaded_and_the_last_valid_image_stays_while_it_has_errors() {
    let directory = TempDirectory::new();
    let mut graph = create_sample_graph();
    graph["nodes"]["soft"] = json!({ "type": "./tint.wgsl", "x": "@noise" });
    let node_path = directory.write_file("tint.wgsl", create_tint_source("0.25"));
    let mut driver = EditorDriver::open_json(&directory, &graph);
    driver.select_nodes(&["soft"]);
    let original_image = driver.wait_for_preview();

    write_atomically(&node_path, create_tint_source("undefined").as_bytes()).unwrap();
    driver.wait_until(|driver| driver.has_label("tint.wgsl, line 4"));
    assert!(driver.wait_for_preview() == original_image);

    write_atomically(&node_path, create_tint_source("0.75").as_bytes()).unwrap();
    driver.wait_until(|driver| !driver.has_label("tint.wgsl, line 4"));
    assert_images_match(&driver.wait_for_preview(), &render_with_cli(&directory.get_path("graph.json"), 0.0));
}

#[test]
fn the_catalog_is_reloaded_when_a_node_in_its_directory_is_added_changed_or_removed() {
    let directory = TempDirectory::new();
    fs::create_dir(directory.get_path("nodes")).unwrap();
    let mut catalog = Catalog::builtin();
    catalog.add_directory(directory.get_path("nodes")).unwrap();
    let graph = json!({
        "effuse": 1,
        "preview": { "size": [8, 8] },
        "nodes": { "custom": { "type": "custom_tint" } },
        "output": "@custom",
    });
    let graph_path = directory.write_file("graph.json", graph.to_string());
    let mut driver = EditorDriver::start_with_catalog(&directory, Some(&graph_path), catalog);
    driver.pause_playback();
    driver.select_nodes(&["custom"]);
    let unknown_type_message = "there is no node type `custom_tint`";
    driver.wait_until(|driver| driver.has_label(unknown_type_message));

    // The library panel shows the category `water` expanded.
    let node_path = directory.write_file("nodes/water/custom_tint.wgsl", create_tint_source("0.2"));
    driver.wait_until(|driver| driver.has_label("Add custom_tint") && !driver.has_label(unknown_type_message));
    assert!(driver.has_label("Input custom.x"));
    assert_eq!(driver.wait_for_preview().get_pixel(0, 0).0, [0, 51, 0, 255]);

    let source = create_tint_source("0.8").replace("Tints.", "Tints more.");
    write_atomically(&node_path, source.as_bytes()).unwrap();
    driver.wait_until(|driver| driver.has_label("Tints more."));
    assert_eq!(driver.wait_for_preview().get_pixel(0, 0).0, [0, 204, 0, 255]);

    fs::remove_file(&node_path).unwrap();
    driver.wait_until(|driver| driver.has_label(unknown_type_message) && !driver.has_label("Add custom_tint"));
}
