//! The preview renders what `effuse render` writes, and the window shows it.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use effuse::edit::relocate_graph;
use effuse::gpu::TextureReadback;
use effuse::graph::FileSystem;
use effuse::image::RgbaImage;
use effuse::{Catalog, Engine, Graph, Origin};
use effuse_editor::DeviceSharing;
use egui::{Event, Key, Pos2, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use serde_json::{Value, json};

use super::create_sample_graph;
use super::driver::{CTRL, EditorDriver};
use super::images::{assert_images_match, render_with_cli};
use super::window::WINDOW_SIZE;
use crate::support::{TempDirectory, build_document};

const FRAME_LABEL: &str = "Rendered frame";

/// A loop whose iteration count the compiler does not know, so that its first frames are split into strips.
const LOOP_NODE: &str = "
fn main(p: vec2f, t: f32, count: f32) -> f32 {
    var x = 0.0;
    for (var i = 0.0; i < count + p.x; i += 1.0) { x = 0.5 * x + 0.25 + 0.25 * sin(9.0 * p.y + 40.0 * t + i); }
    return x;
}";

/// Returns a graph whose output is `code`, which may use `uv` and `pixel`.
fn create_expression_graph(code: &str, size: [u32; 2]) -> Value {
    build_document(json!({
        "preview": { "size": size },
        "nodes": { "out": { "type": "expression", "code": code, "uv": "@uv", "pixel": "@pixel" } },
    }))
}

/// Writes `LOOP_NODE` to `directory`, and returns a graph that runs it `count` times in the node `loop`.
fn create_loop_graph(directory: &TempDirectory, count: f64) -> Value {
    directory.write_file("loop.wgsl", LOOP_NODE);
    build_document(json!({
        "preview": { "size": [160, 90] },
        "nodes": { "loop": { "type": "loop.wgsl", "p": "@uv", "t": "@time", "count": count } },
        "output": "@loop",
    }))
}

fn open_on_device(directory: &TempDirectory, graph: &Value, sharing: DeviceSharing) -> EditorDriver {
    let path = directory.write_file("graph.json", graph.to_string());
    let mut driver = EditorDriver::start_on_device(directory, Some(&path), Catalog::builtin(), sharing);
    driver.pause_playback();
    driver
}

fn set_time(driver: &mut EditorDriver, time: f64) {
    driver.click_widget("Time");
    driver.enter_text(&time.to_string());
}

/// Waits for the preview and the thumbnails, and paints the window.
fn take_screenshot(driver: &mut EditorDriver) -> RgbaImage {
    driver.wait_for_preview();
    let primitives = driver.harness.ctx.tessellate(driver.harness.output().shapes.clone(), 1.0);
    driver.window.paint_primitives(&primitives);
    let engine = Engine::new(&driver.window.render_state.device, &driver.window.render_state.queue);
    let mut encoder = engine.device().create_command_encoder(&Default::default());
    let readback = TextureReadback::record(&engine, &mut encoder, &driver.window.texture, [0, 0], WINDOW_SIZE).unwrap();
    engine.submit_and_wait(encoder.finish()).unwrap();
    RgbaImage::from_raw(WINDOW_SIZE[0], WINDOW_SIZE[1], readback.read_bytes().unwrap()).unwrap()
}

fn is_near_color(screenshot: &RgbaImage, position: Pos2, expected: [u8; 3]) -> bool {
    let actual = screenshot[(position.x as u32, position.y as u32)];
    (0..3).all(|channel| actual[channel].abs_diff(expected[channel]) <= 1)
}

#[track_caller]
fn assert_color(screenshot: &RgbaImage, position: Pos2, candidates: &[[u8; 3]]) {
    let actual = screenshot[(position.x as u32, position.y as u32)];
    assert!(
        candidates.iter().any(|&color| is_near_color(screenshot, position, color)),
        "{actual:?} is not in {candidates:?}"
    );
}

#[test]
fn shipped_graphs_match_the_cli() {
    for name in ["rain", "neon_bloom", "river"] {
        let directory = TempDirectory::new();
        let mut graph = Graph::shipped(name).unwrap();
        graph.preview.size = Some([160, 90]);
        relocate_graph(&mut graph, Origin::new(directory.get_path("graph.json"), FileSystem), &Catalog::builtin());
        let path = directory.write_file("graph.json", graph.to_json());
        let mut driver = EditorDriver::open_file(&directory, &path);
        set_time(&mut driver, 12.0);
        assert_images_match(&driver.wait_for_preview(), &render_with_cli(&path, 12.0));
    }
}

#[test]
fn feedback_matches_the_cli_after_rewinding_and_after_an_edit() {
    let directory = TempDirectory::new();
    let mut graph = create_sample_graph();
    graph["nodes"]["last"] = json!({ "type": "previous_frame", "input": "@dark" });
    graph["nodes"]["dark"] = json!({ "type": "mix", "a": "@last", "b": "@soft", "t": 0.05 });
    let mut driver = EditorDriver::open_json(&directory, &graph);
    let path = directory.get_path("graph.json");
    for time in [0.5, 0.2] {
        set_time(&mut driver, time);
        assert_images_match(&driver.wait_for_preview(), &render_with_cli(&path, time));
    }
    driver.select_nodes(&["soft"]);
    driver.click_widget("soft.b");
    driver.enter_text("2");
    driver.press_key(CTRL, Key::S);
    assert_eq!(driver.get_input("soft", "b"), 2);
    assert_images_match(&driver.wait_for_preview(), &render_with_cli(&path, 0.2));
}

#[test]
fn feedback_that_is_rendered_in_strips_matches_the_cli() {
    let directory = TempDirectory::new();
    let mut graph = create_loop_graph(&directory, 3.0);
    graph["preview"]["time"] = 0.1.into();
    graph["nodes"]["last"] = json!({ "type": "previous_frame", "input": "@mixed" });
    graph["nodes"]["mixed"] = json!({ "type": "mix", "a": "@last", "b": "@loop", "t": 0.3 });
    graph["output"] = "@mixed".into();
    let mut driver = EditorDriver::open_json(&directory, &graph);
    set_time(&mut driver, 0.1);
    driver.wait_for_preview();
    // A new effect has no measurements, so it simulates these frames in several submissions each.
    driver
        .harness
        .state_mut()
        .edit_graph(|graph| graph.nodes.get_mut("mixed").unwrap().inputs.insert("t".into(), "@loop".into()));
    driver.press_key(CTRL, Key::S);
    assert_images_match(&driver.wait_for_preview(), &render_with_cli(&directory.get_path("graph.json"), 0.1));
}

#[test]
fn structural_edit_compiles_once_and_literal_edit_never() {
    let directory = TempDirectory::new();
    let mut driver = EditorDriver::open_json(&directory, &create_loop_graph(&directory, 3.0));
    let mut previous_image = driver.wait_for_preview();
    // Every compile reads the node file once, whichever function starts it.
    let read_count = Arc::new(AtomicUsize::new(0));
    let origin = Origin::new(directory.get_path("graph.json"), {
        let read_count = read_count.clone();
        move |path: &Path| {
            if std::thread::current().name() == Some("preview") {
                read_count.fetch_add(1, Ordering::Relaxed);
            }
            std::fs::read(path)
        }
    });
    let edits = [("p", "@pixel".into(), 1), ("count", 5.0.into(), 0), ("count", "@uv.y".into(), 1)];
    for (port, input, expected_count) in edits {
        let reported_count = driver.get_editor().get_compilation_count();
        driver.harness.state_mut().edit_graph(|graph| {
            graph.origin = origin.clone();
            graph.nodes.get_mut("loop").unwrap().inputs.insert(port.into(), input);
        });
        let image = driver.wait_for_preview();
        assert!(image != previous_image, "editing `{port}` should change the frame");
        assert_eq!(read_count.swap(0, Ordering::Relaxed), expected_count, "after editing `{port}`");
        assert_eq!(driver.get_editor().get_compilation_count() - reported_count, expected_count as u64);
        previous_image = image;
    }
}

#[test]
fn window_blends_a_transparent_frame_and_shows_single_channels() {
    // The top half is opaque, and the bottom half has an alpha of 0.5.
    let mut graph = create_expression_graph("vec4f(1.0, 0.2158605, 0.0, 0.5 + 0.5 * step(0.5, uv.y))", [64, 36]);
    graph["color_space"] = "linear".into();
    for sharing in [DeviceSharing::Shared, DeviceSharing::Separate] {
        let directory = TempDirectory::new();
        let mut driver = open_on_device(&directory, &graph, sharing);
        driver.wait_for_preview();
        let [top, bottom] = [-40.0, 40.0].map(|offset| driver.find_widget(FRAME_LABEL) + vec2(0.0, offset));
        let screenshot = take_screenshot(&mut driver);
        assert_color(&screenshot, top, &[[255, 128, 0]]);
        // The checkerboard's levels are 58 and 84.
        assert_color(&screenshot, bottom, &[[157, 93, 29], [170, 106, 42]]);

        driver.click_widget("A");
        let screenshot = take_screenshot(&mut driver);
        assert_color(&screenshot, top, &[[255; 3]]);
        assert_color(&screenshot, bottom, &[[128; 3]]);
    }
}

#[test]
fn minified_frame_is_averaged_with_premultiplied_alpha() {
    // Opaque red columns alternate with transparent green ones. Each pixel on screen covers many, so it is about half red.
    let code = "mix(vec4f(1.0, 0.0, 0.0, 1.0), vec4f(0.0, 1.0, 0.0, 0.0), floor(pixel.x) % 2.0)";
    let directory = TempDirectory::new();
    let mut driver = EditorDriver::open_json(&directory, &create_expression_graph(code, [8192, 128]));
    let screenshot = take_screenshot(&mut driver);
    let center = driver.find_widget(FRAME_LABEL);
    for offset in 0..40 {
        let [red, green, blue, _] = screenshot[(center.x as u32 + offset, center.y as u32)].0;
        assert!((145..=180).contains(&red) && green.abs_diff(blue) <= 1, "{red} {green} {blue} at {offset}");
    }
}

#[test]
fn hovering_shows_the_unclamped_value_of_a_paused_frame() {
    let graph = create_expression_graph("vec4f(2.5, -0.25, step(0.5, uv.y), 1.0)", [64, 36]);
    let directory = TempDirectory::new();
    let mut driver = EditorDriver::open_json(&directory, &graph);
    driver.wait_for_preview();
    let upper = (-40.0, "2.500 -0.250 1.000 1.000");
    let lower = (40.0, "2.500 -0.250 0.000 1.000");
    // The last case leaves the frame and returns to the same position.
    for (offset, expected) in [upper, lower, lower] {
        driver.send_event(Event::PointerMoved(Pos2::ZERO));
        driver.wait_for_preview();
        driver.send_event(Event::PointerMoved(driver.find_widget(FRAME_LABEL) + vec2(0.0, offset)));
        driver.wait_for_preview();
        let text = driver.harness.get_by_label(FRAME_LABEL).accesskit_node().value().unwrap();
        assert!(text.ends_with(expected), "{text}");
    }
}

#[test]
fn thumbnails_scale_grays_and_show_constant_colors() {
    let mut graph = create_expression_graph("select(-3.0, select(2.0, 4.0, uv.x > 0.75), uv.x > 0.5)", [64, 36]);
    graph["nodes"]["tint"] = json!({ "type": "mix", "a": "#ff0000", "b": "#0000ff", "t": 0.2 });
    let expected_colors = [("out", [26, 128, 255]), ("out", [128; 3]), ("out", [255; 3]), ("tint", [204, 0, 51])];
    for sharing in [DeviceSharing::Shared, DeviceSharing::Separate] {
        let directory = TempDirectory::new();
        let mut driver = open_on_device(&directory, &graph, sharing);
        let screenshot = take_screenshot(&mut driver);
        for (node, color) in expected_colors {
            let rect = driver.find_on_canvas(&format!("Node {node}")).unwrap();
            let mut pixel_count = 0;
            for y in rect.top() as u32..rect.bottom() as u32 {
                for x in rect.left() as u32..rect.right() as u32 {
                    pixel_count += u32::from(is_near_color(&screenshot, Pos2::new(x as f32, y as f32), color));
                }
            }
            assert!(pixel_count > 1000, "`{node}` has {pixel_count} pixels of {color:?}");
        }
    }
}

#[test]
fn loop_limit_is_reported_while_paused_and_cleared_by_an_edit() {
    let directory = TempDirectory::new();
    let mut graph = create_loop_graph(&directory, 3.0);
    // The count applies to a single pixel, which keeps the frame fast.
    graph["nodes"]["count"] =
        json!({ "type": "expression", "code": "n * f32(pixel.x + pixel.y < 1.5)", "n": 3, "pixel": "@pixel" });
    graph["nodes"]["loop"]["count"] = "@count".into();
    let mut driver = EditorDriver::open_json(&directory, &graph);
    driver.click_widget("Problems");
    for (count, is_reported) in [(3.0, false), (1e6, true), (4.0, false)] {
        driver
            .harness
            .state_mut()
            .edit_graph(|graph| graph.nodes.get_mut("count").unwrap().inputs.insert("n".into(), count.into()));
        driver.wait_for_preview();
        assert_eq!(driver.has_label("loop iteration limit exceeded"), is_reported, "with n = {count}");
    }
}

#[test]
fn passes_panel_shows_measured_times() {
    let directory = TempDirectory::new();
    let mut driver = EditorDriver::open_json(&directory, &create_sample_graph());
    driver.click_widget("Passes");
    driver.wait_for_preview();
    assert!(driver.has_label(" ms"));
    assert_eq!(driver.get_editor().get_compilation_count(), 1);
}

#[test]
fn preview_shows_a_clicked_output_and_export_ignores_it() {
    let directory = TempDirectory::new();
    let mut graph = create_sample_graph();
    let mut driver = EditorDriver::open_json(&directory, &graph);
    let output_image = driver.wait_for_preview();
    driver.click_at(driver.get_center("Preview soft.out"));
    graph["output"] = "@soft".into();
    let expected = render_with_cli(&directory.write_file("soft.json", graph.to_string()), 0.0);
    assert_images_match(&driver.wait_for_preview(), &expected);

    driver.press_key(CTRL, Key::E);
    driver.enter_path(&directory.get_path("still.png"));
    driver.wait_until(|driver| driver.has_label("Exported"));
    assert_images_match(&directory.read_image("still.png"), &output_image);
}

/// Opens a large graph, and starts exporting it to `long.webm`.
fn start_long_export(directory: &TempDirectory) -> EditorDriver {
    let mut graph = create_sample_graph();
    graph["preview"] = json!({ "size": [2048, 2048] });
    let mut driver = EditorDriver::open_json(directory, &graph);
    driver.press_key(CTRL, Key::E);
    driver.click_widget("Video");
    driver.enter_path(&directory.get_path("long.webm"));
    driver.wait_until(|driver| driver.has_label("Exporting"));
    driver
}

#[track_caller]
fn assert_export_left_nothing(driver: &EditorDriver, directory: &TempDirectory) {
    assert!(!driver.has_label("Exporting"));
    let names = directory.list_file_names();
    assert!(!names.iter().any(|name| name.contains("long") || name.contains(".effuse-")), "{names:?}");
}

#[test]
fn quitting_asks_before_it_stops_an_export() {
    let directory = TempDirectory::new();
    let mut driver = start_long_export(&directory);
    driver.press_key(CTRL, Key::Q);
    driver.wait_until(|driver| driver.has_label("An export is still running"));
    driver.click_widget("Stop it");
    assert_export_left_nothing(&driver, &directory);
}

#[test]
fn canceling_an_export_is_a_notice() {
    let directory = TempDirectory::new();
    let mut driver = start_long_export(&directory);
    driver.click_widget("Cancel export");
    driver.wait_until(|driver| driver.has_label("The export was canceled."));
    driver.harness.step();
    assert_export_left_nothing(&driver, &directory);
}
