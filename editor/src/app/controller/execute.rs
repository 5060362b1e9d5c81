//! The effect of each action. The session performs the edits, and the graph view supplies the geometry that they need.

use effuse::Node;
use egui::Pos2;

use crate::model::action::{Action, Placement};
use crate::model::error::EditResult;
use crate::model::session::Session;
use crate::model::socket::{InputPath, OutputPath, SocketPath, find_input};
use crate::view::graph_view::{Geometry, GraphView, Link, recompute_layout};

/// Applies `action` to `session`, of which `view` is the current view.
///
/// Appends to `follow_ups` the actions to apply once the view has been synchronized.
pub fn execute_action(
    session: &mut Session,
    view: &GraphView,
    action: Action,
    follow_ups: &mut Vec<Action>,
) -> EditResult {
    match action {
        Action::Undo => session.undo_step(),
        Action::Redo => session.redo_step(),
        Action::LoadConflictingFile => session.load_conflicting_file(),
        Action::KeepUnsavedChanges => session.keep_unsaved_changes(),

        Action::OpenScope(path) => session.open_scope(&path),
        Action::JumpToNode(path) => session.jump_to_node(&path),
        Action::SetSelection(names) => session.set_selection(names),
        Action::ToggleSelected { node } => session.toggle_selected(node),
        Action::ToggleExpanded { node } => session.toggle_expanded(node),
        Action::ToggleProbe(wire) => session.toggle_probe(wire),
        Action::ClearProbe => session.clear_probe(),
        Action::ReportError(error) => return Err(error),

        Action::AddNode { kind, placement, connection } => {
            let node = session.create_node(&kind);
            let name = add_node(session, view, node, placement)?;
            follow_ups.push(Action::JoinFrames);
            follow_ups.extend(connection.map(|socket| Action::ConnectNode { node: name, socket }));
        }
        Action::AddFileNode { path, placement } => {
            let node = session.create_file_node(&path)?;
            add_node(session, view, node, placement)?;
            follow_ups.push(Action::JoinFrames);
        }
        Action::RenameNode { old_name, new_name } => rename_node(session, view, &old_name, new_name.trim())?,
        Action::SetNote { node, note } => session.set_note(&node, note)?,
        Action::Paste { text, position } => paste_text(session, view, &text, position)?,
        Action::DeleteSelection => session.delete_selection()?,
        Action::DissolveSelection => session.dissolve_selection()?,
        Action::ToggleBypass => session.toggle_bypass()?,
        Action::CollapseSelection => {
            collapse_selection(session, view)?;
            follow_ups.push(Action::JoinFrames);
        }
        Action::MakeLocalCopy => session.make_local_copy()?,

        Action::SetInput { target, input } => session.set_input(&target, input)?,
        Action::SetCode { target, code } => session.set_code(&target, code)?,
        Action::Connect { source, target } => connect_sockets(session, view, &source, &target)?,
        Action::ConnectNode { node, socket } => connect_node(session, view, &node, &socket)?,
        Action::MoveWire { old_target, new_target } => session.move_input(&old_target, &new_target)?,

        Action::PromoteInput { node, port } => session.promote_input(&node, &port)?,
        Action::EditParameter { name, change } => session.edit_parameter(&name, change)?,
        Action::RenameParameter { old_name, new_name } => session.rename_parameter(&old_name, &new_name)?,
        Action::RemoveParameter { name } => session.remove_parameter(&name)?,
        Action::SetHelp(help) => session.edit_scope(|scope| scope.help = help)?,
        Action::SetColorSpace(color_space) => session.edit_root_graph(|graph| graph.color_space = color_space),
        Action::SetPreviewSize(size) => session.edit_root_graph(|graph| graph.preview.size = Some(size)),
        Action::SetPreviewTime(time) => session.edit_root_graph(|graph| graph.preview.time = Some(time)),

        Action::MoveNodes(positions) => {
            store_automatic_positions(session, view)?;
            session.move_nodes(positions)?;
        }
        Action::DropSelection => {
            splice_selection(session, view)?;
            follow_ups.push(Action::JoinFrames);
        }
        Action::JoinFrames => join_frames(session, view)?,
        Action::LeaveFrames => leave_frames(session, view)?,
        Action::CreateFrame => create_frame(session, view)?,
        Action::RenameFrame { frame, title } => session.edit_frame(&frame, |frame| frame.title = title)?,
        Action::RemoveFrame(frame) => session.remove_frame(&frame)?,
        Action::TidyLayout => tidy_layout(session)?,
    }
    Ok(())
}

/// Stores the automatically assigned positions in the document, before an edit that would change the automatic layout.
fn store_automatic_positions(session: &mut Session, view: &GraphView) -> EditResult {
    session.store_missing_positions(view.iter_positions())
}

/// Returns the name of the new node.
fn add_node(session: &mut Session, view: &GraphView, node: Node, placement: Placement) -> EditResult<String> {
    let position = match placement {
        Placement::Exact(position) => position,
        Placement::Near(position) => view.find_free_position(position),
    };
    store_automatic_positions(session, view)?;
    session.add_node(node, position)
}

/// Stores the positions only after the rename, so that a rejected or unchanged name does not modify the document.
fn rename_node(session: &mut Session, view: &GraphView, old_name: &str, new_name: &str) -> EditResult {
    if new_name == old_name {
        return Ok(());
    }
    session.rename_node(old_name, new_name)?;
    let positions =
        view.iter_positions().map(|(name, position)| (if name == old_name { new_name } else { name }, position));
    session.store_missing_positions(positions)
}

fn paste_text(session: &mut Session, view: &GraphView, text: &str, position: Option<Pos2>) -> EditResult {
    let mut fragment = session.parse_fragment(text)?;
    if fragment.nodes.keys().any(|name| !fragment.layout.positions.contains_key(name)) {
        let file = fragment.clone();
        recompute_layout(&mut fragment, &file, session.get_catalog());
    }
    store_automatic_positions(session, view)?;
    session.paste_fragment(fragment, position)
}

fn collapse_selection(session: &mut Session, view: &GraphView) -> EditResult {
    if session.find_first_selected_node().is_none() {
        return Ok(());
    }
    session.check_selection_is_collapsible()?;
    store_automatic_positions(session, view)?;
    session.collapse_selection()
}

fn connect_sockets(session: &mut Session, view: &GraphView, source: &OutputPath, target: &InputPath) -> EditResult {
    let (Some(source), Some(target)) = (view.find_output(source), view.find_input(target)) else { return Ok(()) };
    let link = Link { source, target };
    view.check_link(session.get_scope(), link)?;
    store_link(session, view, link)
}

fn connect_node(session: &mut Session, view: &GraphView, node: &str, socket: &SocketPath) -> EditResult {
    let (Some(node), Some(socket)) = (view.find_node_key(node), view.find_socket(socket)) else { return Ok(()) };
    match view.find_best_link(session.get_scope(), socket, node) {
        Some(link) => store_link(session, view, link),
        None => Ok(()),
    }
}

fn store_link(session: &mut Session, view: &GraphView, link: Link) -> EditResult {
    session.set_input(&view.get_input_path(link.target), Some(view.create_input(link.source)))
}

/// Inserts the selected node into the wire under it. The wire's swizzle moves to the node's input.
fn splice_selection(session: &mut Session, view: &GraphView) -> EditResult {
    let Some(splice) = Geometry::new(view).find_splice_for_selection(session) else { return Ok(()) };
    let old_target = view.get_input_path(splice.outgoing.target);
    let wire = find_input(session.get_scope(), &old_target.node, &old_target.port).cloned();
    session.set_input(&view.get_input_path(splice.incoming.target), wire)?;
    store_link(session, view, splice.outgoing)
}

/// Adds each selected node that is in no frame to the first frame that contains its center.
fn join_frames(session: &mut Session, view: &GraphView) -> EditResult {
    // A frame grows with each new member, so all nodes are tested before any is added.
    let frames = &session.get_scope().layout.groups;
    let mut new_members = Vec::new();
    for name in session.collect_selected_nodes() {
        if session.find_frame(&name).is_none()
            && let Some(node) = view.find_node(&name)
            && let Some(frame_index) = view.find_frame_at(frames, node.get_rect().center())
        {
            new_members.push((frame_index, name));
        }
    }
    for (frame_index, name) in new_members {
        session.edit_scope(|scope| scope.layout.groups[frame_index].nodes.push(name))?;
    }
    Ok(())
}

fn leave_frames(session: &mut Session, view: &GraphView) -> EditResult {
    if session.get_selection().iter().all(|name| session.find_frame(name).is_none()) {
        return Ok(());
    }
    store_automatic_positions(session, view)?;
    session.leave_frames()
}

fn create_frame(session: &mut Session, view: &GraphView) -> EditResult {
    if session.find_first_selected_node().is_none() {
        return Ok(());
    }
    store_automatic_positions(session, view)?;
    session.create_frame()
}

fn tidy_layout(session: &mut Session) -> EditResult {
    let file = session.get_scope_file().clone();
    let catalog = session.get_catalog().clone();
    session.edit_scope(|scope| recompute_layout(scope, &file, &catalog))
}
