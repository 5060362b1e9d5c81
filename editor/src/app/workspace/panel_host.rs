//! Drawing each panel in its tile.

use egui::{Color32, RichText, Stroke, Ui, Visuals, WidgetText};
use egui_tiles::{SimplificationOptions, TabState, TileId, Tiles, UiResponse};

use super::docking::Panel;
use super::rendering::Rendering;
use crate::model::action::Action;
use crate::model::session::Session;
use crate::view::canvas::{Canvas, Overlays};
use crate::view::graph_view::GraphView;
use crate::view::panels::breadcrumbs::show_breadcrumbs;
use crate::view::panels::inspector::show_inspector;
use crate::view::panels::library::LibraryPanel;
use crate::view::panels::problems::show_problems;
use crate::view::theme;

/// What the panels can access in one frame: the model read-only, their own state, and the list of actions.
#[derive(Debug)]
pub struct PanelHost<'a> {
    pub session: &'a Session,
    pub graph_view: &'a GraphView,
    pub canvas: &'a mut Canvas,
    pub library_panel: &'a mut LibraryPanel,
    pub rendering: &'a mut Rendering,
    pub actions: &'a mut Vec<Action>,
    /// Whether the canvas tags each node with its passes.
    pub shows_pass_tags: bool,
    /// Set when the passes panel is drawn.
    pub has_shown_passes: bool,
}

impl PanelHost<'_> {
    fn show_panel(&mut self, ui: &mut Ui, panel: Panel) {
        let session = self.session;
        match panel {
            Panel::Canvas => self.show_canvas(ui),
            Panel::Preview => self.actions.extend(self.rendering.show_preview(ui, session)),
            Panel::Inspector => self.actions.extend(show_inspector(ui, session)),
            Panel::Library => {
                let insertion_point = self.canvas.get_insertion_point(ui.ctx());
                self.actions.extend(self.library_panel.show(ui, session, insertion_point));
            }
            Panel::Timeline => self.actions.extend(self.rendering.timeline.show(ui)),
            Panel::Passes => {
                self.rendering.passes.show(ui);
                self.has_shown_passes = true;
            }
            Panel::Problems => self.actions.extend(show_problems(ui, session)),
        }
    }

    fn show_canvas(&mut self, ui: &mut Ui) {
        egui::Frame::NONE.inner_margin(3).show(ui, |ui| {
            ui.horizontal(|ui| self.actions.extend(show_breadcrumbs(ui, self.session)));
        });
        ui.add_space(-ui.spacing().item_spacing.y);
        let pass_nodes = if self.shows_pass_tags { self.rendering.passes.get_pass_nodes() } else { &[] };
        let overlays = Overlays { thumbnails: &mut self.rendering.thumbnails, pass_nodes };
        self.actions.extend(self.canvas.show(ui, self.session, self.graph_view, overlays));
    }
}

impl egui_tiles::Behavior<Panel> for PanelHost<'_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, panel: &mut Panel) -> UiResponse {
        ui.painter().rect_filled(ui.max_rect(), 0, theme::PANEL);
        let margin = if *panel == Panel::Canvas { 0 } else { 8 };
        egui::Frame::NONE.inner_margin(margin).show(ui, |ui| self.show_panel(ui, *panel));
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, panel: &Panel) -> WidgetText {
        let diagnostic_count = self.session.get_diagnostics().len();
        if *panel == Panel::Problems && diagnostic_count > 0 {
            RichText::new(format!("{} ({diagnostic_count})", panel.get_title())).color(theme::ERROR).into()
        } else {
            panel.get_title().into()
        }
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { all_panes_must_have_tabs: true, ..Default::default() }
    }

    fn tab_bar_color(&self, _: &Visuals) -> Color32 {
        theme::BACKGROUND
    }

    fn tab_outline_stroke(&self, _: &Visuals, _: &Tiles<Panel>, _: TileId, _: &TabState) -> Stroke {
        Stroke::NONE
    }

    fn tab_bar_hline_stroke(&self, _: &Visuals) -> Stroke {
        Stroke::NONE
    }

    fn gap_width(&self, _: &egui::Style) -> f32 {
        3.0
    }
}
