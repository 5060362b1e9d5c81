//! Saving, closing and recovering documents without losing work.

use std::fs;
use std::path::PathBuf;

use effuse::Graph;
use effuse::image::{Rgba, RgbaImage};
use egui::{Event, Key, Modifiers, ViewportEvent, ViewportId, pos2};
use serde_json::{Value, json};

use super::create_sample_graph;
use super::driver::{CTRL, EditorDriver};
use super::images::{assert_images_match, render_with_cli};
use crate::support::TempDirectory;

/// Has an unknown key, an unknown type, an undeclared input, a wire from a missing node, and a malformed layout.
const INVALID_GRAPH: &str = r#"{"effuse": 1, "later": [1], "output": "@odd", "layout": {"odd": "here"}, "nodes": {
  "odd": {"type": "from_the_future", "depth": {"deep": 1}, "input": "@sum"},
  "sum": {"type": "add", "a": "@gone", "b": 0.2509804, "c": 1e-7}}}"#;

/// Opens a file with `text`, focuses `number_field`, navigates at `node`, saves, and asserts that nothing has changed.
#[track_caller]
fn assert_browsing_preserves_text(text: &str, node: &str, number_field: &str) {
    let directory = TempDirectory::new();
    let mut driver = EditorDriver::open_file(&directory, &directory.write_file("graph.json", text));
    driver.click_at(driver.get_center(number_field));
    driver.select_nodes(&[node]);
    driver.press_key(CTRL, Key::ArrowDown);
    driver.press_key(CTRL, Key::ArrowUp);
    driver.send_event(Event::Zoom(1.5));
    driver.press_key(CTRL, Key::S);
    assert!(driver.has_label("Saved"));
    assert_eq!(directory.read_text("graph.json"), text);
    assert!(!driver.get_document().can_undo() && !driver.get_document().can_redo());
}

#[test]
fn saving_without_edits_preserves_every_byte() {
    let mut graph = create_sample_graph();
    graph["subgraphs"] = json!({ "inner": { "nodes": { "uv": { "type": "uv" } }, "output": "@uv.x" } });
    graph["nodes"]["noise"] = json!({ "type": "#inner" });
    graph["nodes"]["soft"]["b"] = 0.250980412.into();
    assert_browsing_preserves_text(&graph.to_string(), "noise", "soft.b");

    let text_with_bom_and_crlf = format!("\u{feff}{graph:#}").replace('\n', "\r\n");
    assert_browsing_preserves_text(&text_with_bom_and_crlf, "noise", "soft.b");
    assert_browsing_preserves_text(INVALID_GRAPH, "odd", "sum.c");
}

#[test]
fn an_invalid_graph_shows_its_diagnostics_and_is_saved_without_loss() {
    let directory = TempDirectory::new();
    let mut driver = EditorDriver::open_file(&directory, &directory.write_file("graph.json", INVALID_GRAPH));
    driver.wait_until(|driver| driver.get_editor().is_idle());
    driver.select_nodes(&["odd"]);
    assert!(driver.has_label("there is no node type `from_the_future`"));
    driver.press_key(Modifiers::NONE, Key::M);
    driver.press_key(CTRL, Key::S);

    let mut expected: Value = serde_json::from_str(INVALID_GRAPH).unwrap();
    expected["nodes"]["odd"]["#bypass"] = true.into();
    let actual: Value = serde_json::from_str(&directory.read_text("graph.json")).unwrap();
    assert_eq!(actual, expected);
}

#[test]
fn save_as_rewrites_the_paths_of_dropped_files_even_after_an_undo() {
    let directory = TempDirectory::new();
    let subgraph_path = directory.write_file("parts/part.json", create_sample_graph().to_string());
    let image_path = directory.get_path("photo.png");
    RgbaImage::from_fn(8, 8, |x, y| Rgba([30 * x as u8, 30 * y as u8, 0, 255])).save(&image_path).unwrap();
    let empty_graph = json!({ "effuse": 1, "preview": { "size": [64, 36] }, "nodes": {} });
    let mut driver = EditorDriver::open_json(&directory, &empty_graph);
    driver.drop_file(&image_path);
    driver.drop_file(&subgraph_path);
    assert_eq!(driver.get_input("image", "source"), "photo.png");
    driver.add_node("uv", pos2(300.0, 800.0));
    let expected_image = driver.wait_for_preview();

    let new_path = directory.write_file("far/away/graph.json", "");
    driver.save_as(&new_path);
    assert!(driver.has_label("That file exists") && fs::read(&new_path).unwrap().is_empty());
    driver.click_widget("Save");
    driver.press_key(CTRL, Key::Z);
    driver.press_key(CTRL, Key::S);
    let saved_graph = Graph::load(&new_path).unwrap();
    assert_eq!(saved_graph.nodes["part"].kind, "../../parts/part.json");
    assert_eq!(saved_graph.nodes.len(), 2);
    assert_images_match(&render_with_cli(&new_path, 0.0), &expected_image);
    assert_images_match(&driver.wait_for_preview(), &expected_image);
}

#[test]
fn closing_with_unsaved_changes_asks_first_and_a_failed_save_keeps_them() {
    let directory = TempDirectory::new();
    let graph_path = directory.write_file("removed/graph.json", create_sample_graph().to_string());
    let mut driver = EditorDriver::open_file(&directory, &graph_path);
    driver.add_node("uv", pos2(400.0, 740.0));
    let window = driver.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default();
    window.events.push(ViewportEvent::Close);
    driver.harness.run_steps(3);
    driver.click_widget("Cancel");

    fs::remove_dir_all(directory.get_path("removed")).unwrap();
    driver.press_key(CTRL, Key::N);
    driver.click_widget("Save");
    assert!(driver.has_label("The graph could not be saved") && driver.get_graph().nodes.contains_key("uv"));
    driver.click_widget("Close");
    driver.press_key(CTRL, Key::N);
    driver.click_widget("Discard");
    assert!(driver.get_graph().nodes.is_empty());
}

/// Returns the backups and lock files of the editors that were started in `directory`.
fn list_backup_files(directory: &TempDirectory) -> Vec<PathBuf> {
    fs::read_dir(directory.get_path("state/unsaved")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn unsaved_changes_are_offered_for_recovery_after_a_kill() {
    let directory = TempDirectory::new();
    let mut driver = EditorDriver::open_json(&directory, &create_sample_graph());
    driver.add_node("uv", pos2(400.0, 740.0));
    driver.wait_until(|_| list_backup_files(&directory).iter().any(|path| path.extension() == Some("json".as_ref())));
    assert!(!EditorDriver::start(&directory, None).has_label("Recover"), "a running editor's backup is offered");

    // A kill leaves the same files, with no process holding their locks.
    let copied_directory = TempDirectory::new();
    for path in list_backup_files(&directory) {
        let name = format!("state/unsaved/{}", path.file_name().unwrap().display());
        copied_directory.write_file(&name, fs::read(&path).unwrap());
    }
    let mut second_driver = EditorDriver::start(&copied_directory, None);
    second_driver.click_widget("Recover");
    assert_eq!(second_driver.get_graph(), driver.get_graph());
    assert_eq!(second_driver.get_document().get_path(), Some(&*directory.get_path("graph.json")));
    assert!(second_driver.get_document().is_modified());

    second_driver.press_key(CTRL, Key::S);
    drop(second_driver);
    assert!(!EditorDriver::start(&copied_directory, None).has_label("Recover"), "saved changes are offered again");
}

#[test]
fn the_state_directory_of_release_0_1_0_is_read() {
    let directory = TempDirectory::new();
    let recent_path = directory.write_file("earlier_work.json", create_sample_graph().to_string());
    directory.write_file("state/recent.json", json!([recent_path]).to_string());
    let backup = json!({ "path": "", "text": create_sample_graph().to_string() });
    directory.write_file("state/unsaved/1700000000000000000-1234.json", backup.to_string());
    directory.write_file("state/unsaved/1700000000000000000-1234.lock", "");

    let mut postponing_driver = EditorDriver::start(&directory, None);
    postponing_driver.click_widget("Not now");
    assert!(postponing_driver.has_label("Open earlier work"));
    drop(postponing_driver);

    let mut driver = EditorDriver::start(&directory, None);
    driver.click_widget("Recover");
    assert_eq!(driver.get_input("soft", "a"), "@noise");
    assert_eq!(driver.get_document().get_path(), None);
}
