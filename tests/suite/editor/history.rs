//! Undo and redo.

use std::cell::Cell;

use egui::{Event, Key, Modifiers, Vec2, pos2, vec2};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::create_sample_graph;
use super::driver::{CTRL, EditorDriver};
use crate::support::{TempDirectory, create_property_runner};

#[test]
fn dragging_a_number_is_one_undo_step_and_does_not_compile() {
    let mut driver = EditorDriver::open_json(&TempDirectory::new(), &create_sample_graph());
    let original_image = driver.wait_for_preview();
    let compilation_count = driver.get_editor().get_compilation_count();
    let field_center = driver.get_center("soft.b");
    driver.drag_pointer(field_center, field_center + vec2(60.0, 0.0), 100);
    assert!(driver.get_input("soft", "b").as_f64() > Some(0.6));
    assert!(driver.wait_for_preview() != original_image);

    driver.press_key(CTRL, Key::Z);
    assert_eq!(driver.get_input("soft", "b"), 0.2);
    assert!(!driver.get_document().can_undo() && driver.get_document().can_redo());
    assert!(driver.wait_for_preview() == original_image);
    assert_eq!(driver.get_editor().get_compilation_count(), compilation_count);

    driver.connect_sockets("noise.distance", "dark.input");
    driver.wait_for_preview();
    assert_eq!(driver.get_editor().get_compilation_count(), compilation_count + 1);
}

#[test]
fn dragging_nodes_is_one_undo_step() {
    let mut driver = EditorDriver::open_json(&TempDirectory::new(), &create_sample_graph());
    let nodes = ["noise", "soft"];
    let original_positions = nodes.map(|node| driver.get_title_position(node));
    driver.select_nodes(&nodes);
    driver.drag_pointer(original_positions[0], original_positions[0] + vec2(0.0, 200.0), 20);
    for (node, original_position) in nodes.into_iter().zip(original_positions) {
        assert!(driver.get_title_position(node).y > original_position.y + 190.0);
    }

    driver.press_key(CTRL, Key::Z);
    assert_eq!(nodes.map(|node| driver.get_title_position(node)), original_positions);
    assert!(!driver.get_document().is_modified());
}

/// A gesture that is performed after clicking a node.
#[derive(Clone, Debug)]
enum Gesture {
    AddNode(&'static str),
    PressKey(Modifiers, Key),
    Rename(&'static str),
    CreateFrame,
    Paste,
    MoveNode(Vec2),
    /// Drags from one socket, number field or node to another.
    Drag {
        start: Index,
        end: Index,
    },
}

/// One element of a generated editing sequence.
#[derive(Clone, Debug)]
struct Edit {
    clicked_node: Index,
    gesture: Gesture,
}

fn generate_edits() -> impl Strategy<Value = Vec<Edit>> {
    let ctrl_keys = [Key::D, Key::G, Key::L, Key::Delete, Key::Z, Key::Y, Key::ArrowDown, Key::ArrowUp];
    let mut shortcuts = ctrl_keys.map(|key| (CTRL, key)).to_vec();
    shortcuts.extend([(Modifiers::NONE, Key::M), (Modifiers::NONE, Key::Delete)]);
    let gesture = prop_oneof![
        2 => select(&["mix", "expression", "blur", "previous_frame", "uv"][..]).prop_map(Gesture::AddNode),
        6 => select(shortcuts).prop_map(|(modifiers, key)| Gesture::PressKey(modifiers, key)),
        1 => select(&["soft", "new", "a.b", "ü"][..]).prop_map(Gesture::Rename),
        1 => Just(Gesture::CreateFrame),
        1 => Just(Gesture::Paste),
        1 => (-150.0_f32..150.0, -150.0_f32..150.0).prop_map(|(x, y)| Gesture::MoveNode(vec2(x, y))),
        4 => any::<(Index, Index)>().prop_map(|(start, end)| Gesture::Drag { start, end }),
    ];
    let edit = (any::<Index>(), gesture).prop_map(|(clicked_node, gesture)| Edit { clicked_node, gesture });
    proptest::collection::vec(edit, 4..14)
}

fn perform_edit(driver: &mut EditorDriver, edit: &Edit) {
    driver.press_key(Modifiers::NONE, Key::Home);
    let node_labels = driver.list_labels(&["Node "]);
    let title_position = driver.get_title_position(&edit.clicked_node.get(&node_labels)["Node ".len()..]);
    driver.click_at(title_position);
    match edit.gesture {
        Gesture::AddNode(kind) => driver.add_node(kind, pos2(500.0, 700.0)),
        Gesture::PressKey(modifiers, key) => driver.press_key(modifiers, key),
        Gesture::Rename(name) => {
            driver.press_key(Modifiers::NONE, Key::F2);
            driver.enter_text(name);
        }
        Gesture::CreateFrame => driver.press_key(CTRL, Key::J),
        Gesture::Paste => driver.send_event(Event::Paste(create_sample_graph().to_string())),
        Gesture::MoveNode(offset) => driver.drag_pointer(title_position, title_position + offset, 2),
        Gesture::Drag { start, end } => {
            let labels = [driver.list_labels(&["Input ", "Output ", "soft."]), node_labels].concat();
            let [start, end] = [start, end].map(|index| driver.get_center(&labels[index.index(labels.len())]));
            driver.drag_pointer(start, end, 2);
        }
    }
    driver.press_key(Modifiers::NONE, Key::Escape);
}

#[test]
fn undoing_any_sequence_of_edits_restores_the_file_and_redoing_restores_the_edits() {
    let total_step_count = Cell::new(0);
    let result = create_property_runner(12, 4).run(&generate_edits(), |edits| {
        let directory = TempDirectory::new();
        let mut driver = EditorDriver::open_json(&directory, &create_sample_graph());
        for edit in &edits {
            perform_edit(&mut driver, edit);
        }
        let edited_graph = driver.get_graph().clone();

        let mut step_count = 0;
        while driver.get_document().can_undo() {
            driver.press_key(CTRL, Key::Z);
            step_count += 1;
        }
        prop_assert!(step_count <= edits.len(), "a gesture has created more than one undo step");
        driver.press_key(CTRL, Key::S);
        prop_assert_eq!(directory.read_text("graph.json"), format!("{:#}", create_sample_graph()));

        for _ in 0..step_count {
            driver.press_key(CTRL, Key::Y);
        }
        prop_assert_eq!(driver.get_graph(), &edited_graph);
        total_step_count.update(|count| count + step_count);
        Ok(())
    });
    result.unwrap();
    assert!(total_step_count.get() > 24, "only {} gestures have changed the graph", total_step_count.get());
}
