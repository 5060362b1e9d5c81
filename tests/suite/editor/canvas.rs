//! Building and changing graphs on the canvas and in the inspector.

use effuse::edit::relocate_graph;
use effuse::graph::FileSystem;
use effuse::{Catalog, Graph, Origin};
use egui::{Event, Key, Modifiers, OutputCommand, PointerButton, pos2, vec2};
use serde_json::json;

use super::create_sample_graph;
use super::driver::{CTRL, EditorDriver, create_button_event};
use super::images::{assert_images_match, render_with_cli};
use crate::support::TempDirectory;

fn open_sample_graph() -> EditorDriver {
    EditorDriver::open_json(&TempDirectory::new(), &create_sample_graph())
}

#[test]
fn a_graph_built_from_an_empty_canvas_renders_the_same_from_its_file() {
    let directory = TempDirectory::new();
    let mut driver = EditorDriver::start(&directory, None);
    driver.click_widget("New graph");
    driver.pause_playback();
    driver.add_node("image", pos2(230.0, 660.0));
    driver.add_node("drop_l", pos2(230.0, 150.0));
    // A wire that is dropped on the background opens the search, and connects to the chosen node.
    driver.drag_pointer(driver.get_center("Output drop_layer.drop"), pos2(500.0, 150.0), 2);
    driver.enter_text("finite");
    driver.add_node("refraction", pos2(540.0, 480.0));
    driver.connect_sockets("finite_difference_normal.slope", "refraction.slope");
    driver.connect_sockets("image.out", "refraction.input");
    driver.connect_sockets("refraction.out", ".output.out");
    assert_eq!(driver.get_input("finite_difference_normal", "height"), "@drop_layer.drop");
    let expected_image = driver.wait_for_preview();

    driver.press_key(CTRL, Key::Z);
    assert_eq!(driver.get_graph().output, Some("@image".into()));
    assert!(driver.wait_for_preview() != expected_image);
    driver.press_key(CTRL | Modifiers::SHIFT, Key::Z);

    driver.select_nodes(&["drop_layer", "finite_difference_normal"]);
    driver.press_key(CTRL, Key::G);
    assert_eq!(driver.get_graph().subgraphs["group"].nodes.len(), 2);
    driver.press_key(CTRL, Key::ArrowDown);
    assert!(driver.has_label("Node drop_layer") && !driver.has_label("Node image"));
    driver.click_widget("untitled");
    assert!(driver.has_label("Node image"));

    let graph_path = directory.get_path("rain.json");
    driver.press_key(CTRL, Key::S);
    driver.enter_path(&graph_path);
    assert!(!driver.get_document().is_modified());
    let mut second_driver = EditorDriver::open_file(&directory, &graph_path);
    assert_eq!(second_driver.get_graph(), driver.get_graph());
    assert_images_match(&second_driver.wait_for_preview(), &expected_image);
    assert_images_match(&render_with_cli(&graph_path, 0.0), &expected_image);
}

#[test]
fn a_rejected_wire_shows_the_reason() {
    let mut driver = open_sample_graph();
    driver.connect_sockets("dark.out", "soft.b");
    assert!(driver.has_label("would create a cycle"));
    driver.add_node("image", pos2(400.0, 700.0));
    let original_graph = driver.get_graph().clone();
    driver.connect_sockets("image.out", "noise.p");
    assert!(driver.has_label("`p` takes vec2, but this is color"));
    assert_eq!(*driver.get_graph(), original_graph);
}

#[test]
fn dragging_a_wire_by_its_input_moves_or_removes_it() {
    let mut driver = open_sample_graph();
    driver.drag_pointer(driver.get_center("Input soft.a"), driver.get_center("Input soft.b"), 2);
    assert_eq!([driver.get_input("soft", "a"), driver.get_input("soft", "b")], [json!(null), json!("@noise")]);
    driver.drag_pointer(driver.get_center("Input soft.b"), pos2(600.0, 800.0), 2);
    assert!(driver.get_graph().nodes["soft"].inputs.is_empty());
}

#[test]
fn a_wire_drag_continues_if_another_node_is_removed_and_ends_if_its_own_is() {
    for (removed_node, expected_input) in [("dark", json!("@noise.distance")), ("noise", json!(0.2))] {
        let mut driver = open_sample_graph();
        driver.press_at(driver.get_center("Output noise.distance"));
        driver.harness.state_mut().edit_graph(|graph| graph.nodes.remove(removed_node));
        driver.release_at(driver.get_center("Input soft.b"));
        assert_eq!(driver.get_input("soft", "b"), expected_input);
    }
}

#[test]
fn a_node_dropped_on_a_wire_is_inserted_and_dissolving_it_restores_the_wire() {
    let mut driver = open_sample_graph();
    driver.add_node("sin", pos2(400.0, 740.0));
    let wire_center = driver.get_center("Output soft.out").lerp(driver.get_center("Input dark.input"), 0.5);
    let title_position = driver.get_title_position("sin");
    driver.drag_pointer(title_position, title_position + (wire_center - driver.get_center("Node sin")), 3);
    assert_eq!([driver.get_input("sin", "x"), driver.get_input("dark", "input")], ["@soft", "@sin"]);
    driver.press_key(CTRL, Key::Delete);
    assert_eq!(driver.get_input("dark", "input"), "@soft");
}

#[test]
fn panning_from_a_number_field_does_not_change_it() {
    let mut driver = open_sample_graph();
    for button in [PointerButton::Middle, PointerButton::Secondary] {
        let start = driver.get_center("soft.b");
        let end = start + vec2(40.0, 30.0);
        driver.send_event(Event::PointerMoved(start));
        driver.send_event(create_button_event(button, start, true));
        driver.send_event(Event::PointerMoved(end));
        driver.send_event(create_button_event(button, end, false));
        assert!(driver.get_center("soft.b").distance(end) < 1.0);
        assert!(!driver.get_document().is_modified());
    }
}

#[test]
fn the_clipboard_holds_graph_json() {
    let mut driver = open_sample_graph();
    driver.select_nodes(&["noise", "soft"]);
    driver.harness.event(Event::Copy);
    driver.harness.step();
    let commands = driver.harness.output().platform_output.commands.clone();
    let [OutputCommand::CopyText(text)] = &commands[..] else { panic!("expected one copy command, got {commands:?}") };
    assert_eq!(Graph::parse(text).unwrap().nodes.len(), 2);
    driver.send_event(Event::Paste(text.clone()));
    assert_eq!(driver.get_input("soft_2", "a"), "@noise_2");
}

#[test]
fn an_expression_keeps_the_input_whose_source_is_deleted() {
    let mut graph = create_sample_graph();
    graph["nodes"]["soft"] = json!({ "type": "expression", "code": "n * 0.5", "n": "@noise" });
    let mut driver = EditorDriver::open_json(&TempDirectory::new(), &graph);
    driver.select_nodes(&["noise"]);
    driver.press_key(Modifiers::NONE, Key::Delete);
    assert_eq!(driver.get_input("soft", "n"), 0);
}

#[test]
fn typed_text_is_committed_by_selecting_another_node_and_by_saving() {
    let directory = TempDirectory::new();
    let mut graph = create_sample_graph();
    graph["nodes"]["soft"]["#note"] = "old".into();
    let mut driver = EditorDriver::open_json(&directory, &graph);
    driver.select_nodes(&["soft"]);
    driver.focus_text_field("old");
    driver.send_event(Event::Text("new".into()));
    driver.press_at(driver.get_title_position("dark"));
    driver.release_at(driver.get_title_position("dark"));
    assert_eq!(driver.get_graph().nodes["soft"].note.as_deref(), Some("new"));

    driver.select_nodes(&["soft"]);
    driver.focus_text_field("new");
    driver.send_event(Event::Text("newer".into()));
    driver.press_key(CTRL, Key::S);
    let saved_graph = Graph::load(directory.get_path("graph.json")).unwrap();
    assert_eq!(saved_graph.nodes["soft"].note.as_deref(), Some("newer"));
}

#[test]
fn an_input_is_promoted_with_its_value() {
    let mut driver = open_sample_graph();
    driver.select_nodes(&["soft"]);
    driver.click_widget("Options of b");
    driver.click_widget("Promote to parameter");
    assert_eq!(driver.get_input("soft", "b"), "$b");
    assert_eq!(driver.get_graph().params["b"].default, Some(0.2.into()));
}

#[test]
fn a_node_dropped_on_a_frame_joins_it() {
    let mut driver = open_sample_graph();
    driver.select_nodes(&["soft", "dark"]);
    driver.press_key(CTRL, Key::J);
    driver.enter_text("Shade");
    driver.drag_pointer(driver.get_title_position("noise"), driver.get_title_position("dark") - vec2(40.0, 30.0), 3);
    let frame = &driver.get_graph().layout.groups[0];
    assert_eq!(frame.title, "Shade");
    assert_eq!(frame.nodes.len(), 3);
}

#[test]
fn every_shipped_graph_opens_with_frames_and_without_overlapping_nodes() {
    for name in effuse::graph::list_shipped_graphs() {
        let directory = TempDirectory::new();
        let mut graph = Graph::shipped(name).unwrap();
        assert!(!graph.layout.groups.is_empty(), "{name} has no frames");
        assert!(graph.nodes.keys().all(|node| graph.layout.positions.contains_key(node)), "{name} needs `--tidy`");
        // Only the layout matters here, and the error for an unknown key prevents rendering.
        graph.extra.insert("unknown".into(), true.into());
        relocate_graph(&mut graph, Origin::new(directory.get_path("graph.json"), FileSystem), &Catalog::builtin());
        let driver = EditorDriver::start(&directory, Some(&directory.write_file("graph.json", graph.to_json())));

        let mut previous_rects = Vec::new();
        for node in graph.nodes.keys() {
            let rect = driver.find_on_canvas(&format!("Node {node}")).unwrap();
            assert!(rect.width() > 45.0, "{name} opens at a zoom that is too low to read");
            assert!(previous_rects.iter().all(|&other| !rect.intersects(other)), "{name} needs `--tidy`");
            previous_rects.push(rect);
        }
    }
}
