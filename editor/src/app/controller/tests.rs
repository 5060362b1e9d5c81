//! Applying actions to a session and its graph view, without a UI.

use std::collections::BTreeSet;
use std::sync::Arc;

use effuse::graph::{Input, Wire};
use effuse::{Catalog, Graph, Type};
use egui::{Pos2, pos2, vec2};
use serde_json::{Value, json};

use super::Controller;
use crate::model::action::{Action, NodePosition, ParameterChange, Placement};
use crate::model::definitions::CatalogListing;
use crate::model::document::Document;
use crate::model::error::EditError;
use crate::model::session::Session;
use crate::model::socket::{InputPath, OutputPath, SocketPath};
use crate::view::graph_view::{Geometry, LinkKey, Socket};

/// Returns a graph without a layout, in which `uv` is wired to `wave`, and `wave` to `sum`.
fn create_sample_graph() -> Value {
    json!({
        "effuse": 1,
        "nodes": {
            "uv": { "type": "uv" },
            "wave": { "type": "sin", "x": "@uv.x" },
            "sum": { "type": "add", "a": "@wave", "b": 0.5 },
        },
        "output": "@sum",
    })
}

fn create_controller(graph: &Value) -> Controller {
    open_graph(Graph::parse(&graph.to_string()).unwrap())
}

fn open_graph(graph: Graph) -> Controller {
    Controller::new(Session::new(Document::new(graph), Arc::new(CatalogListing::new(Catalog::builtin()))))
}

/// Applies `actions` as one frame and one undo step, and asserts that none is rejected.
#[track_caller]
fn apply_frame(controller: &mut Controller, actions: impl IntoIterator<Item = Action>) {
    assert_eq!(controller.apply_actions(actions.into_iter().collect()), []);
    controller.update_session(|session, _| session.commit_edits());
}

/// Asserts that `action` is rejected with `expected_error`, and leaves the document unchanged.
#[track_caller]
fn assert_rejected(controller: &mut Controller, action: Action, expected_error: EditError) {
    let original_graph = get_root_graph(controller).clone();
    assert_eq!(controller.apply_actions(vec![action]), [expected_error]);
    assert_eq!(*get_root_graph(controller), original_graph);
}

fn get_root_graph(controller: &Controller) -> &Graph {
    controller.get_session().get_document().get_graph()
}

/// Returns the input `port` of `node` in the open scope as JSON, or null if it has its default.
fn get_input(controller: &Controller, node: &str, port: &str) -> Value {
    controller.get_session().get_scope().nodes[node].inputs.get(port).map(Input::to_json).unwrap_or_default()
}

fn get_position(controller: &Controller, node: &str) -> Pos2 {
    controller.get_graph_view().find_node(node).unwrap().position
}

fn get_link_key(controller: &Controller, node: &str, port: &str) -> LinkKey {
    let view = controller.get_graph_view();
    view[view.find_input(&InputPath::new(node, port)).unwrap()].link.unwrap()
}

fn collect_names(names: &[&str]) -> BTreeSet<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

fn select_nodes(names: &[&str]) -> Action {
    Action::SetSelection(collect_names(names))
}

fn set_input(node: &str, port: &str, input: impl Into<Input>) -> Action {
    Action::SetInput { target: InputPath::new(node, port), input: Some(input.into()) }
}

fn add_node(kind: &str, placement: Placement) -> Action {
    Action::AddNode { kind: kind.into(), placement, connection: None }
}

#[test]
fn navigation_does_not_modify_the_document() {
    let mut controller = create_controller(&create_sample_graph());
    let revision = controller.get_session().get_document().get_revision();
    let actions = [
        select_nodes(&["uv", "missing"]),
        Action::ToggleSelected { node: "wave".into() },
        Action::ToggleExpanded { node: "wave".into() },
        Action::ToggleProbe(Wire::from_node("wave")),
        Action::OpenScope(vec!["wave".into()]),
    ];
    apply_frame(&mut controller, actions);
    let session = controller.get_session();
    assert_eq!(*session.get_selection(), collect_names(&["uv", "wave"]));
    assert!(session.get_scope_path().is_empty(), "`wave` is not a subgraph");
    assert_eq!(session.get_document().get_revision(), revision);
}

#[test]
fn keys_survive_the_removal_of_another_node() {
    let mut controller = create_controller(&create_sample_graph());
    let removed_node = controller.get_graph_view().find_node_key("sum").unwrap();
    let removed_link = get_link_key(&controller, "sum", "a");
    let kept_node = controller.get_graph_view().find_node_key("wave").unwrap();
    let kept_link = get_link_key(&controller, "wave", "x");

    apply_frame(&mut controller, [select_nodes(&["sum"]), Action::DeleteSelection]);
    assert_eq!(controller.get_graph_view().find_node_key("wave"), Some(kept_node));
    assert_eq!(get_link_key(&controller, "wave", "x"), kept_link);
    assert!(!controller.get_graph_view().contains_link(removed_link));

    apply_frame(&mut controller, [Action::Undo]);
    assert_ne!(controller.get_graph_view().find_node_key("sum").unwrap(), removed_node);
    assert!(!controller.get_graph_view().contains_link(removed_link));
}

#[test]
fn keys_do_not_carry_over_to_another_scope() {
    let mut graph = create_sample_graph();
    graph["subgraphs"] = json!({ "inner": { "nodes": { "wave": { "type": "sin" } }, "output": "@wave" } });
    graph["nodes"]["group"] = json!({ "type": "#inner" });
    let mut controller = create_controller(&graph);
    let outer_input = controller.get_graph_view().find_input(&InputPath::new("wave", "x")).unwrap();

    // The edit was requested while the root graph was open, so it is applied there.
    apply_frame(&mut controller, [Action::OpenScope(vec!["group".into()]), set_input("wave", "x", 2)]);
    assert!(!controller.get_graph_view().contains_socket(Socket::Input(outer_input)));
    assert_eq!(get_input(&controller, "wave", "x"), Value::Null);
    assert_eq!(get_root_graph(&controller).nodes["wave"].inputs["x"], 2.into());
}

#[test]
fn actions_on_a_deleted_node_have_no_effect() {
    let mut controller = create_controller(&create_sample_graph());
    let actions = [
        select_nodes(&["wave"]),
        Action::DeleteSelection,
        set_input("wave", "x", 1),
        Action::MoveNodes(vec![NodePosition { node: "wave".into(), position: Pos2::ZERO }]),
        Action::Connect { source: OutputPath::new("wave", "out"), target: InputPath::new("sum", "b") },
    ];
    apply_frame(&mut controller, actions);
    let graph = get_root_graph(&controller);
    assert_eq!(graph.output, Some("@sum".into()));
    assert!(!graph.layout.positions.contains_key("wave"));
    assert_eq!(get_input(&controller, "sum", "b"), 0.5);
    assert!(controller.get_session().get_selection().is_empty());
}

#[test]
fn adding_a_node_connects_it_and_keeps_the_other_positions() {
    let mut controller = create_controller(&create_sample_graph());
    let original_position = get_position(&controller, "sum");
    let connection = Some(SocketPath::Output(OutputPath::new("wave", "out")));
    let placement = Placement::Exact(pos2(10.0, 900.0));
    apply_frame(&mut controller, [Action::AddNode { kind: "cos".into(), placement, connection }]);

    assert_eq!(get_input(&controller, "cos", "x"), "@wave");
    assert_eq!(*controller.get_session().get_selection(), collect_names(&["cos"]));
    assert_eq!(get_position(&controller, "cos"), pos2(10.0, 900.0));
    assert_eq!(get_position(&controller, "sum"), original_position);
    assert!(get_root_graph(&controller).layout.positions.contains_key("sum"));
}

#[test]
fn nodes_added_near_one_point_in_one_frame_do_not_overlap() {
    let mut controller = open_graph(Graph::default());
    let placement = Placement::Near(pos2(-600.0, 0.0));
    apply_frame(&mut controller, [add_node("sin", placement), add_node("cos", placement)]);
    let [first, second] = ["sin", "cos"].map(|name| controller.get_graph_view().find_node(name).unwrap().get_rect());
    assert!(!first.intersects(second));
    assert_eq!(get_root_graph(&controller).output, Some("@sin".into()));
}

#[test]
fn invalid_connections_are_rejected() {
    let mut graph = create_sample_graph();
    graph["nodes"]["photo"] = json!({ "type": "image" });
    graph["nodes"]["cells"] = json!({ "type": "voronoi" });
    let mut controller = create_controller(&graph);

    let cycle = Action::Connect { source: OutputPath::new("sum", "out"), target: InputPath::new("wave", "x") };
    assert_rejected(&mut controller, cycle, EditError::Cycle);
    let mismatch = Action::Connect { source: OutputPath::new("photo", "out"), target: InputPath::new("cells", "p") };
    let expected_error = EditError::TypeMismatch { port: "p".into(), expected: Type::Vec2, actual: Type::Color };
    assert_rejected(&mut controller, mismatch, expected_error);
}

#[test]
fn moving_a_wire_keeps_its_swizzle() {
    let mut controller = create_controller(&create_sample_graph());
    let action = Action::MoveWire { old_target: InputPath::new("wave", "x"), new_target: InputPath::new("sum", "b") };
    apply_frame(&mut controller, [action]);
    assert_eq!(get_input(&controller, "wave", "x"), Value::Null);
    assert_eq!(get_input(&controller, "sum", "b"), "@uv.x");
}

#[test]
fn dropping_a_node_on_a_wire_inserts_it_and_dissolving_it_restores_the_wire() {
    let mut controller = create_controller(&create_sample_graph());
    let view = controller.get_graph_view();
    let curve = Geometry::new(view).create_link_curve(view[get_link_key(&controller, "wave", "x")], egui::Stroke::NONE);
    let placement = Placement::Exact(curve.sample(0.5) - vec2(100.0, 50.0));
    apply_frame(&mut controller, [add_node("cos", placement), Action::DropSelection]);
    assert_eq!([get_input(&controller, "cos", "x"), get_input(&controller, "wave", "x")], ["@uv.x", "@cos"]);

    apply_frame(&mut controller, [Action::DissolveSelection]);
    assert_eq!(get_input(&controller, "wave", "x"), "@uv.x");
}

#[test]
fn setting_code_updates_the_inputs_of_an_expression() {
    let mut graph = create_sample_graph();
    graph["nodes"]["sum"] = json!({ "type": "expression", "code": "a + b", "a": "@wave", "b": 1 });
    let mut controller = create_controller(&graph);
    apply_frame(&mut controller, [Action::SetCode { target: InputPath::new("sum", "code"), code: "c * 2".into() }]);
    let inputs = ["a", "b", "c"].map(|port| get_input(&controller, "sum", port));
    assert_eq!(inputs, [json!("@wave"), Value::Null, json!(0)]);
}

#[test]
fn the_selection_and_the_probe_follow_a_rename_and_end_with_a_deletion() {
    let mut controller = create_controller(&create_sample_graph());
    let rename = Action::RenameNode { old_name: "wave".into(), new_name: " ripple ".into() };
    apply_frame(&mut controller, [select_nodes(&["wave"]), Action::ToggleProbe(Wire::from_node("wave")), rename]);
    assert_eq!(get_input(&controller, "sum", "a"), "@ripple");
    assert_eq!(*controller.get_session().get_selection(), collect_names(&["ripple"]));
    assert_eq!(controller.get_session().get_probe().unwrap().wire.node, "ripple");

    apply_frame(&mut controller, [Action::DeleteSelection]);
    assert_eq!(controller.get_session().get_probe(), None);
}

#[test]
fn only_an_effective_rename_stores_the_automatic_positions() {
    let mut controller = create_controller(&create_sample_graph());
    let original_position = get_position(&controller, "wave");
    let rename_wave = |new_name: &str| Action::RenameNode { old_name: "wave".into(), new_name: new_name.into() };
    let errors = controller.apply_actions(vec![rename_wave("sum")]);
    assert!(matches!(errors[..], [EditError::InvalidName(_)]), "{errors:?}");
    apply_frame(&mut controller, [rename_wave(" wave ")]);
    assert!(!controller.get_session().get_document().is_modified());

    apply_frame(&mut controller, [rename_wave("ripple")]);
    assert_eq!(get_position(&controller, "ripple"), original_position);
    let stored_names: BTreeSet<String> = get_root_graph(&controller).layout.positions.keys().cloned().collect();
    assert_eq!(stored_names, collect_names(&[".output", "ripple", "sum", "uv"]));
}

#[test]
fn leaving_frames_does_not_modify_a_node_that_is_in_none() {
    let mut controller = create_controller(&create_sample_graph());
    apply_frame(&mut controller, [select_nodes(&["wave"]), Action::LeaveFrames]);
    assert!(!controller.get_session().get_document().is_modified());
}

#[test]
fn a_parameter_is_promoted_edited_renamed_and_removed() {
    let mut controller = create_controller(&create_sample_graph());
    let port = controller.get_session().get_definition("add").unwrap().find_input("b").unwrap().clone();
    let actions = [
        Action::PromoteInput { node: "sum".into(), port: Box::new(port) },
        Action::EditParameter { name: "b".into(), change: ParameterChange::Default(0.75.into()) },
        Action::EditParameter { name: "b".into(), change: ParameterChange::Range { min: 0.0, max: 2.0 } },
        Action::RenameParameter { old_name: "b".into(), new_name: "bias".into() },
    ];
    apply_frame(&mut controller, actions);
    assert_eq!(get_root_graph(&controller).params["bias"].max, Some(2.0));
    let view = controller.get_graph_view();
    let link = view[get_link_key(&controller, "sum", "b")];
    assert_eq!(view.get_output_path(link.source), OutputPath::new(".params", "bias"));

    apply_frame(&mut controller, [Action::RemoveParameter { name: "bias".into() }]);
    assert_eq!(get_input(&controller, "sum", "b"), 0.75);
    assert!(controller.get_graph_view().find_node(".params").is_none());
}

#[test]
fn collapsing_rejects_a_selection_with_a_gap() {
    let mut controller = create_controller(&create_sample_graph());
    apply_frame(&mut controller, [select_nodes(&["uv", "sum"])]);
    let expected_error = EditError::UnselectedIntermediateNode { node: "wave".into() };
    assert_rejected(&mut controller, Action::CollapseSelection, expected_error);
}

#[test]
fn undoing_a_collapse_closes_its_subgraph() {
    let mut controller = create_controller(&create_sample_graph());
    apply_frame(&mut controller, [select_nodes(&["uv", "wave"]), Action::CollapseSelection]);
    apply_frame(&mut controller, [Action::OpenScope(vec!["group".into()])]);
    assert!(controller.get_graph_view().find_node("sum").is_none());

    apply_frame(&mut controller, [Action::Undo]);
    assert!(controller.get_session().get_scope_path().is_empty());
    assert!(controller.get_graph_view().find_node("sum").is_some());
}

#[test]
fn an_external_subgraph_is_read_only_until_it_is_copied() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("main.json");
    let graph = json!({ "effuse": 1, "nodes": { "part": { "type": "./part.json" } }, "output": "@part" });
    std::fs::write(&path, graph.to_string()).unwrap();
    std::fs::write(directory.path().join("part.json"), create_sample_graph().to_string()).unwrap();
    let mut controller = open_graph(Graph::load(&path).unwrap());
    apply_frame(&mut controller, [Action::JumpToNode(vec!["part".into(), "sum".into()])]);
    assert_eq!(*controller.get_session().get_selection(), collect_names(&["sum"]));
    assert_rejected(&mut controller, set_input("sum", "b", 2), EditError::ReadOnlyScope);

    apply_frame(&mut controller, [Action::MakeLocalCopy, set_input("sum", "b", 2)]);
    let graph = get_root_graph(&controller);
    assert_eq!(graph.nodes["part"].kind, "#part");
    assert_eq!(graph.subgraphs["part"].nodes["sum"].inputs["b"], 2.into());
}

#[test]
fn a_copy_is_pasted_at_the_requested_position_with_its_wires() {
    let mut controller = create_controller(&create_sample_graph());
    apply_frame(&mut controller, [select_nodes(&["uv", "wave"])]);
    let text = controller.copy_selection().unwrap();
    apply_frame(&mut controller, [Action::Paste { text, position: Some(pos2(0.0, 1000.0)) }]);
    let selection = controller.get_session().get_selection();
    assert_eq!(*selection, collect_names(&["uv_2", "wave_2"]));
    assert_eq!(controller.get_graph_view().compute_bounds(selection).unwrap().min, pos2(0.0, 1000.0));
    assert_eq!(get_input(&controller, "wave_2", "x"), "@uv_2.x");
}

#[test]
fn unusable_clipboard_text_and_files_are_rejected() {
    let mut controller = create_controller(&create_sample_graph());
    let paste = Action::Paste { text: "not a graph".into(), position: None };
    assert_rejected(&mut controller, paste, EditError::InvalidClipboard);
    let add_file = Action::AddFileNode { path: "notes.txt".into(), placement: Placement::Exact(Pos2::ZERO) };
    assert_rejected(&mut controller, add_file, EditError::UnsupportedFileType);
}

#[test]
fn a_frame_is_created_joined_renamed_and_removed() {
    let mut controller = create_controller(&create_sample_graph());
    apply_frame(&mut controller, [select_nodes(&["wave", "sum"]), Action::CreateFrame]);
    let placement = Placement::Exact(get_position(&controller, "wave"));
    apply_frame(&mut controller, [add_node("cos", placement)]);
    let frame = controller.get_session().find_frame("cos").unwrap().clone();
    assert_eq!(frame.nodes, ["sum", "wave", "cos"]);

    apply_frame(&mut controller, [Action::RenameFrame { frame, title: "Waves".into() }, Action::LeaveFrames]);
    let frame = controller.get_session().find_frame("wave").unwrap().clone();
    assert_eq!((frame.title.as_str(), frame.nodes.len()), ("Waves", 2));

    apply_frame(&mut controller, [Action::RemoveFrame(frame)]);
    assert!(get_root_graph(&controller).layout.groups.is_empty());
}

#[test]
fn tidying_restores_the_automatic_layout() {
    let mut controller = create_controller(&create_sample_graph());
    let names = ["uv", "wave", "sum", ".output"];
    let automatic_positions = names.map(|name| get_position(&controller, name));
    assert!(automatic_positions.is_sorted_by(|source, target| source.x < target.x));

    let moved_node = NodePosition { node: "wave".into(), position: pos2(-500.0, 700.0) };
    apply_frame(&mut controller, [Action::MoveNodes(vec![moved_node])]);
    assert_eq!(get_position(&controller, "wave"), pos2(-500.0, 700.0));
    apply_frame(&mut controller, [Action::TidyLayout]);
    assert_eq!(names.map(|name| get_position(&controller, name)), automatic_positions);
}
