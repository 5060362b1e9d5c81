//! Translating commands, clipboard events and dropped files into actions.

use std::path::PathBuf;

use egui::{Event, ViewportCommand};

use super::Workspace;
use crate::model::action::{Action, Placement};
use crate::model::scope::build_node_path;
use crate::view::canvas::{Reveal, TitleTarget};
use crate::view::commands::GraphCommand;

impl Workspace {
    /// Queues the action of `command`. A command that does not change the session takes effect immediately.
    pub fn run_command(&mut self, ctx: &egui::Context, command: GraphCommand) {
        match command {
            GraphCommand::Undo => self.queue_action(Action::Undo),
            GraphCommand::Redo => self.queue_action(Action::Redo),
            GraphCommand::Cut => {
                self.copy_selection(ctx);
                self.queue_action(Action::DeleteSelection);
            }
            GraphCommand::Copy => self.copy_selection(ctx),
            GraphCommand::Paste => ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            GraphCommand::Duplicate => self.duplicate_selection(),
            GraphCommand::Delete => self.queue_action(Action::DeleteSelection),
            GraphCommand::Dissolve => self.queue_action(Action::DissolveSelection),
            GraphCommand::SelectAll => self.select_all_nodes(),
            GraphCommand::AddNode => self.canvas.open_search(ctx, None),
            GraphCommand::Rename => self.begin_node_rename(),
            GraphCommand::ToggleBypass => self.queue_action(Action::ToggleBypass),
            GraphCommand::ToggleProbe => self.probe_selected_node(),
            GraphCommand::CreateFrame => self.queue_action(Action::CreateFrame),
            GraphCommand::LeaveFrame => self.queue_action(Action::LeaveFrames),
            GraphCommand::CollapseSelection => self.queue_action(Action::CollapseSelection),
            GraphCommand::EnterSubgraph => self.enter_selected_subgraph(),
            GraphCommand::LeaveSubgraph => self.leave_subgraph(),
            GraphCommand::RevealAll => self.canvas.request_reveal(Reveal::All),
            GraphCommand::RevealSelection => self.canvas.request_reveal(Reveal::Selection),
            GraphCommand::TidyLayout => self.queue_action(Action::TidyLayout),
            GraphCommand::TogglePlayback => self.rendering.timeline.toggle_playback(),
        }
    }

    /// The window system delivers cut, copy and paste as events of their own, not as key presses.
    pub fn handle_clipboard_events(&mut self, ctx: &egui::Context) {
        if ctx.text_edit_focused() {
            return;
        }
        for event in ctx.input(|input| input.events.clone()) {
            match event {
                Event::Copy => self.run_command(ctx, GraphCommand::Copy),
                Event::Cut => self.run_command(ctx, GraphCommand::Cut),
                Event::Paste(text) => {
                    self.queue_action(Action::Paste { text, position: Some(self.canvas.get_insertion_point(ctx)) });
                }
                _ => {}
            }
        }
    }

    pub fn queue_dropped_file(&mut self, ctx: &egui::Context, path: PathBuf) {
        let placement = Placement::Near(self.canvas.get_insertion_point(ctx));
        self.queue_action(Action::AddFileNode { path, placement });
    }

    fn queue_action(&mut self, action: Action) {
        self.pending_actions.push(action);
    }

    fn copy_selection(&self, ctx: &egui::Context) {
        if let Some(text) = self.controller.copy_selection() {
            ctx.copy_text(text);
        }
    }

    fn duplicate_selection(&mut self) {
        if let Some(text) = self.controller.copy_selection() {
            self.queue_action(Action::Paste { text, position: None });
        }
    }

    fn select_all_nodes(&mut self) {
        let names = self.controller.get_graph_view().iter_nodes().map(|(_, node)| node.name.clone()).collect();
        self.queue_action(Action::SetSelection(names));
    }

    fn begin_node_rename(&mut self) {
        if let Some(name) = self.controller.get_session().find_first_selected_node() {
            self.canvas.begin_title_edit(TitleTarget::Node(name.to_owned()));
        }
    }

    /// Toggles the probe of the output that the selected node's thumbnail shows.
    fn probe_selected_node(&mut self) {
        let view = self.controller.get_graph_view();
        if let Some(name) = self.get_session().find_first_selected_node()
            && let Some(output) = view.find_node(name).and_then(|node| node.thumbnail_output)
            && let Some(wire) = view.create_wire(output)
        {
            self.queue_action(Action::ToggleProbe(wire));
        }
    }

    fn enter_selected_subgraph(&mut self) {
        let session = self.get_session();
        if let Some(name) = session.find_first_selected_node() {
            self.queue_action(Action::OpenScope(build_node_path(session.get_scope_path(), name)));
        }
    }

    fn leave_subgraph(&mut self) {
        if let Some((_, parent_path)) = self.get_session().get_scope_path().split_last() {
            self.queue_action(Action::OpenScope(parent_path.to_vec()));
        }
    }
}
