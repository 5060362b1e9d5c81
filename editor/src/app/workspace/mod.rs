//! The workspace: an open document with its panels, its renderer and its file watcher.

mod commands;
mod docking;
mod panel_host;
mod rendering;
mod status;

use std::sync::Arc;

use egui::Ui;

pub use self::docking::{PanelTree, create_default_panel_tree};
use self::panel_host::PanelHost;
use self::rendering::{CompilerResults, Rendering};
use self::status::Notice;
use super::controller::Controller;
use crate::model::action::Action;
use crate::model::definitions::CatalogListing;
use crate::model::document::Document;
use crate::model::session::Session;
use crate::platform::file_watcher::FileWatcher;
use crate::render::RenderContext;
use crate::view::canvas::{Canvas, Reveal, TitleTarget};
use crate::view::panels::library::LibraryPanel;

/// An open document.
#[derive(Debug)]
pub struct Workspace {
    controller: Controller,
    /// The actions of the current frame, which are applied after the panels have been drawn.
    pending_actions: Vec<Action>,
    canvas: Canvas,
    library_panel: LibraryPanel,
    rendering: Rendering,
    /// Whether the passes panel was drawn in the latest frame. Passes are timed and tagged only while it is.
    are_passes_visible: bool,
    /// Watches the document's file and the files that its graph reads.
    file_watcher: FileWatcher,
    notice: Option<Notice>,
}

impl Workspace {
    pub fn new(render_context: &RenderContext, document: Document, catalog_listing: Arc<CatalogListing>) -> Self {
        let controller = Controller::new(Session::new(document, catalog_listing));
        Self {
            rendering: Rendering::new(render_context, controller.get_session()),
            controller,
            pending_actions: Vec::new(),
            canvas: Canvas::default(),
            library_panel: LibraryPanel::default(),
            are_passes_visible: false,
            file_watcher: FileWatcher::new(render_context.get_egui_context()),
            notice: None,
        }
    }

    pub fn get_session(&self) -> &Session {
        self.controller.get_session()
    }

    /// Applies a change that does not come from a panel, such as a save or a reload.
    pub fn update_session<T>(&mut self, change: impl FnOnce(&mut Session) -> T) -> T {
        self.controller.update_session(|session, _| change(session))
    }

    pub fn get_rendering(&self) -> &Rendering {
        &self.rendering
    }

    /// Runs one frame: takes in external events, draws the panels, applies their actions, and requests new images.
    pub fn show(&mut self, ui: &mut Ui, panel_tree: &mut PanelTree) {
        let ctx = &ui.ctx().clone();
        let results = self.rendering.receive_events(self.controller.get_session());
        self.apply_compiler_results(results);
        self.reload_changed_files(ctx);

        self.show_panels(ui, panel_tree);
        if let Some(command) = self.canvas.show_context_menu(ui, self.controller.get_session()) {
            self.run_command(ctx, command);
        }

        self.apply_pending_actions(ctx);
        self.rendering.send_requests(ctx, self.controller.get_session(), self.are_passes_visible);
    }

    fn apply_compiler_results(&mut self, results: CompilerResults) {
        if let Some(output_types) = results.output_types {
            self.update_session(|session| session.set_output_types(output_types));
        }
        if let Some(diagnostics) = results.diagnostics {
            self.update_session(|session| session.set_diagnostics(diagnostics));
        }
        if let Some(mut paths) = results.input_files {
            paths.extend(self.get_session().get_document().get_path().map(ToOwned::to_owned));
            self.file_watcher.set_paths(paths);
        }
    }

    fn reload_changed_files(&mut self, ctx: &egui::Context) {
        for path in self.file_watcher.poll_changes(ctx) {
            if self.get_session().get_document().get_path() != Some(&path) {
                self.update_session(Session::invalidate_files);
            } else if self.update_session(Session::reload_document).is_err() {
                self.set_notice("The file has changed on disk, and cannot be read.".to_owned());
            }
        }
    }

    fn show_panels(&mut self, ui: &mut Ui, panel_tree: &mut PanelTree) {
        let mut host = PanelHost {
            session: self.controller.get_session(),
            graph_view: self.controller.get_graph_view(),
            canvas: &mut self.canvas,
            library_panel: &mut self.library_panel,
            rendering: &mut self.rendering,
            actions: &mut self.pending_actions,
            shows_pass_tags: self.are_passes_visible,
            has_shown_passes: false,
        };
        panel_tree.ui(&mut host, ui);
        self.are_passes_visible = host.has_shown_passes;
        if docking::enforce_timeline_height(panel_tree) {
            ui.ctx().request_repaint();
        }
    }

    fn apply_pending_actions(&mut self, ctx: &egui::Context) {
        let actions = std::mem::take(&mut self.pending_actions);
        if actions.is_empty() {
            return;
        }
        let jumps_to_node = actions.iter().any(|action| matches!(action, Action::JumpToNode(_)));
        let tidies_layout = actions.contains(&Action::TidyLayout);
        let creates_frame = actions.contains(&Action::CreateFrame);
        let mut errors = self.controller.apply_actions(actions);
        ctx.request_repaint();

        // The canvas reacts to these actions only after they are applied, since it needs the resulting nodes.
        if let Some(error) = errors.pop() {
            self.set_notice(error.to_string());
        } else if jumps_to_node {
            self.canvas.request_reveal(Reveal::Selection);
        } else if tidies_layout {
            self.canvas.request_reveal(Reveal::All);
        } else if creates_frame {
            self.begin_frame_title_edit();
        }
    }

    /// Starts editing the title of the frame around the selection.
    fn begin_frame_title_edit(&mut self) {
        let session = self.controller.get_session();
        if let Some(frame) = session.find_first_selected_node().and_then(|name| session.find_frame(name)) {
            self.canvas.begin_title_edit(TitleTarget::Frame(frame.clone()));
        }
    }
}
