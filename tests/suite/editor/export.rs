//! The checks that the export dialog makes before it writes a file.

use std::path::Path;

use effuse::image::{Rgba, RgbaImage};
use egui::{Key, Modifiers};
use serde_json::json;

use super::driver::{CTRL, EditorDriver};
use crate::support::TempDirectory;

/// Writes an image to `source`, and opens a graph in `directory` that shows it. `source` may be relative to `directory`.
fn open_image_graph(directory: &TempDirectory, source: &Path) -> EditorDriver {
    RgbaImage::from_pixel(4, 4, Rgba([200, 0, 0, 255])).save(directory.get_path("").join(source)).unwrap();
    let graph = json!({ "effuse": 1, "nodes": { "out": { "type": "image", "source": source } }, "output": "@out" });
    EditorDriver::open_json(directory, &graph)
}

#[test]
fn an_export_never_replaces_an_input() {
    let directory = TempDirectory::new();
    let mut driver = open_image_graph(&directory, Path::new("photo.png"));
    let original_bytes = directory.read_bytes("photo.png");
    driver.press_key(CTRL, Key::E);
    driver.enter_path(&directory.get_path("photo.png"));
    driver.wait_until(|driver| driver.has_label("overwrite"));
    driver.press_key(Modifiers::NONE, Key::Enter);
    driver.wait_until(|driver| !driver.has_label("Checking"));
    assert!(driver.has_label("overwrite") && !driver.has_label("Exporting"));
    assert_eq!(directory.read_bytes("photo.png"), original_bytes);
}

#[test]
fn an_export_asks_before_it_embeds_a_file_from_another_directory() {
    let directory = TempDirectory::new();
    let other_directory = TempDirectory::new();
    let mut driver = open_image_graph(&directory, &other_directory.get_path("private.png"));
    driver.press_key(CTRL, Key::E);
    driver.click_widget("Web page");
    driver.enter_path(&directory.get_path("page.html"));
    driver.wait_until(|driver| driver.has_label("outside the graph's directory"));
    assert!(!directory.get_path("page.html").exists());
    driver.press_key(Modifiers::NONE, Key::Enter);
    driver.wait_until(|driver| driver.has_label("Exported"));
    assert!(directory.read_text("page.html").contains(r#""kind":"image","data":""#));
}
