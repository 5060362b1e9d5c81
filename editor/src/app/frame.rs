//! One frame of the editor.

use egui::{Ui, ViewportCommand};

use super::dialog::Destination;
use super::{Editor, Page};
use crate::view::commands::{Command, WindowCommand, consume_shortcut};
use crate::view::gallery::GalleryChoice;
use crate::view::theme;

impl Editor {
    /// Reads the input of one frame, draws the editor in `ui`, and applies the resulting changes.
    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        self.render_context.begin_frame();
        if let Some(listing) = self.catalog.poll_reload(ctx)
            && let Some(workspace) = self.get_workspace_mut()
        {
            workspace.update_session(|session| session.set_catalog_listing(listing));
        }

        let input_command = self.read_input(ctx);
        let menu_command = self.show_menu_bar(ui);
        let mut window_command = None;
        match (input_command.or(menu_command), self.get_workspace_mut()) {
            (Some(Command::Graph(command)), Some(workspace)) => workspace.run_command(ctx, command),
            (Some(Command::Window(command)), _) => {
                // A window command may save the document. It runs after the page, in which a text field that has
                // lost focus here commits its text.
                ctx.memory_mut(|memory| memory.stop_text_input());
                window_command = Some(command);
            }
            _ => {}
        }

        match self.show_page(ui) {
            Some(GalleryChoice::NewGraph) => window_command = Some(WindowCommand::New),
            Some(GalleryChoice::Browse) => window_command = Some(WindowCommand::Open),
            Some(GalleryChoice::Open(path)) => self.navigate_to(ctx, Destination::File(path)),
            None => {}
        }
        if let Some(command) = window_command {
            self.run_command(ctx, command);
        }
        self.show_dialog(ctx);

        // A gesture ends when no button is down.
        if !ctx.input(|input| input.pointer.any_down()) {
            self.commit_edits();
            self.update_backup();
        }
        self.update_window_title(ctx);
    }

    /// Handles clipboard events and dropped files, and returns the command of a shortcut or a close request.
    fn read_input(&mut self, ctx: &egui::Context) -> Option<Command> {
        if ctx.input(|input| input.viewport().close_requested()) && !self.is_exiting {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            return Some(Command::Window(WindowCommand::Quit));
        }
        if self.is_dialog_open() {
            return None;
        }
        let command = consume_shortcut(ctx);
        if let Some(workspace) = self.get_workspace_mut() {
            workspace.handle_clipboard_events(ctx);
        }
        self.handle_dropped_files(ctx);
        command
    }

    fn show_page(&mut self, ui: &mut Ui) -> Option<GalleryChoice> {
        let panel = egui::CentralPanel::default().frame(egui::Frame::NONE.fill(theme::BACKGROUND));
        let response = panel.show(ui, |ui| match self.page.as_mut()? {
            Page::Gallery(gallery) => gallery.show(ui, self.storage.get_recent_files()),
            Page::Workspace(workspace) => {
                workspace.show(ui, &mut self.panel_tree);
                None
            }
        });
        response.inner
    }

    fn update_window_title(&mut self, ctx: &egui::Context) {
        let title = match self.get_document() {
            Some(document) if document.is_modified() => format!("{} * – Effuse", document.get_name()),
            Some(document) => format!("{} – Effuse", document.get_name()),
            None => "Effuse".to_owned(),
        };
        if title != self.window_title {
            self.window_title = title.clone();
            ctx.send_viewport_cmd(ViewportCommand::Title(title));
        }
    }
}
