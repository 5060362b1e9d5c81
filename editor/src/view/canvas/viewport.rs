//! The visible part of the canvas: panning, zooming, and bringing nodes into view.

use std::collections::HashMap;

use egui::emath::TSTransform;
use egui::{Event, MouseWheelUnit, PointerButton, Pos2, Rangef, Rect, Ui, vec2};

use super::text::rasterize_text_at_zoom;
use crate::model::session::Session;
use crate::view::graph_view::GraphView;
use crate::view::metrics::NODE_WIDTH;

pub const ZOOM_RANGE: Rangef = Rangef { min: 0.02, max: 2.0 };
/// The logarithm of the zoom factor for one point of wheel scrolling.
const WHEEL_ZOOM_RATE: f32 = 0.0025;
/// The space around revealed nodes, in canvas points.
const REVEAL_MARGIN: f32 = 32.0;

/// The nodes to bring into view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reveal {
    All,
    /// All nodes, if none is selected.
    Selection,
}

/// One point in both coordinate systems.
#[derive(Clone, Copy, Debug)]
pub struct CanvasPoint {
    pub on_screen: Pos2,
    pub on_canvas: Pos2,
}

/// The mapping from canvas coordinates to the screen.
#[derive(Debug)]
pub struct Viewport {
    /// The visible rectangle, in canvas coordinates.
    pub scene_rect: Rect,
    /// The canvas's rectangle on the screen when it was last drawn. `None` before the first frame.
    screen_rect: Option<Rect>,
    to_screen: TSTransform,
    pending_reveal: Option<Reveal>,
    /// Whether the whole graph has been revealed with no navigation since. It is then revealed again on a resize.
    is_fitted: bool,
    /// Whether the latest scroll event came from a mouse wheel, which zooms, rather than a trackpad, which pans.
    is_scrolled_by_wheel: bool,
    /// The rounded zoom of the previous frame.
    previous_zoom: f32,
    scope_path: Vec<String>,
    /// The `scene_rect` of each scope at the time it was left, by path.
    saved_scene_rects: HashMap<Vec<String>, Rect>,
}

impl Default for Viewport {
    fn default() -> Self {
        Self {
            scene_rect: egui_graph::View::default().scene_rect,
            screen_rect: None,
            to_screen: TSTransform::IDENTITY,
            pending_reveal: Some(Reveal::All),
            is_fitted: false,
            is_scrolled_by_wheel: false,
            previous_zoom: 0.0,
            scope_path: Vec::new(),
            saved_scene_rects: HashMap::new(),
        }
    }
}

impl Viewport {
    /// Brings nodes into view in the next frame.
    pub fn request_reveal(&mut self, reveal: Reveal) {
        self.pending_reveal = Some(reveal);
    }

    /// Returns the zoom at which `scene_rect` fits `screen_rect`.
    pub fn compute_zoom(&self, screen_rect: Rect) -> f32 {
        ZOOM_RANGE.clamp((screen_rect.size() / self.scene_rect.size()).min_elem())
    }

    /// Records where the canvas is drawn. `scene_ui` is the UI of the transformed layer.
    pub fn record_transform(&mut self, scene_ui: &Ui, screen_rect: Rect) {
        self.screen_rect = Some(screen_rect);
        self.to_screen = scene_ui.ctx().layer_transform_to_global(scene_ui.layer_id()).unwrap_or_default();
    }

    /// Returns the pointer's position if it is over the canvas, or else the corner of a node at the canvas's center.
    pub fn get_insertion_point(&self, ctx: &egui::Context) -> CanvasPoint {
        let screen_rect = self.screen_rect.unwrap_or(Rect::ZERO);
        let centered_corner = screen_rect.center() - vec2(NODE_WIDTH / 2.0, 80.0) * self.to_screen.scaling;
        let pointer = ctx.pointer_latest_pos().filter(|&position| screen_rect.contains(position));
        let on_screen = pointer.unwrap_or(centered_corner);
        CanvasPoint { on_screen, on_canvas: self.to_screen.inverse() * on_screen }
    }

    /// Updates `scene_rect` for a canvas that is about to be drawn in `screen_rect`.
    pub fn begin_frame(&mut self, ui: &Ui, screen_rect: Rect, session: &Session, graph_view: &GraphView) {
        if self.scope_path != session.get_scope_path() {
            self.switch_scope(session.get_scope_path());
        }
        if let Some(reveal) = self.pending_reveal.take() {
            self.reveal_nodes(reveal, screen_rect, session, graph_view);
        }
        self.handle_scroll(ui, screen_rect);
        // egui_graph adjusts the view to a new size in this frame, so the graph can be fitted only in the next.
        if self.is_fitted && self.screen_rect.is_some_and(|previous| previous.size() != screen_rect.size()) {
            self.request_reveal(Reveal::All);
            ui.ctx().request_repaint();
        }
    }

    /// Restores the view that the scope at `path` had when it was left, unless a selection is to be revealed.
    fn switch_scope(&mut self, path: &[String]) {
        let previous_path = std::mem::replace(&mut self.scope_path, path.to_vec());
        self.saved_scene_rects.insert(previous_path, self.scene_rect);
        if self.pending_reveal == Some(Reveal::Selection) {
            return;
        }
        if let Some(&scene_rect) = self.saved_scene_rects.get(path) {
            self.scene_rect = scene_rect;
            self.pending_reveal = None;
            self.is_fitted = false;
        } else {
            self.request_reveal(Reveal::All);
        }
    }

    fn reveal_nodes(&mut self, reveal: Reveal, screen_rect: Rect, session: &Session, graph_view: &GraphView) {
        let selection_bounds = match reveal {
            Reveal::Selection => graph_view.compute_bounds(session.get_selection()),
            Reveal::All => None,
        };
        self.is_fitted = selection_bounds.is_none();
        let scope = session.get_scope();
        let bounds = selection_bounds.unwrap_or_else(|| {
            let node_rects = graph_view.iter_nodes().map(|(_, node)| node.get_rect());
            let frame_rects = scope.layout.groups.iter().filter_map(|frame| graph_view.compute_frame_rect(frame));
            node_rects.chain(frame_rects).fold(Rect::NOTHING, Rect::union)
        });
        let mut bounds = bounds.expand(REVEAL_MARGIN);
        // An empty graph has only its output node, and new nodes go to the left of it.
        if scope.nodes.is_empty() {
            bounds.min.x -= (screen_rect.width() - bounds.width()).max(0.0);
        }
        let zoom = (screen_rect.size() / bounds.size()).min_elem().clamp(ZOOM_RANGE.min, 1.0);
        self.scene_rect = Rect::from_center_size(bounds.center(), screen_rect.size() / zoom);
    }

    /// Zooms about the pointer for a mouse wheel. Trackpad gestures are left to egui, which pans and zooms.
    fn handle_scroll(&mut self, ui: &Ui, screen_rect: Rect) {
        if let Some(unit) = find_scroll_unit(ui) {
            self.is_scrolled_by_wheel = unit != MouseWheelUnit::Point;
        }
        let Some(pointer) = ui.ctx().pointer_hover_pos() else { return };
        if self.screen_rect.is_none() || !is_over_canvas(ui, screen_rect, pointer) {
            return;
        }
        if ui.input(|input| input.pointer.any_pressed() || input.is_scrolling() || input.zoom_delta() != 1.0) {
            self.is_fitted = false;
        }
        if !self.is_scrolled_by_wheel {
            return;
        }
        let scroll_delta = ui.input_mut(|input| std::mem::take(&mut input.smooth_scroll_delta.y));
        if scroll_delta != 0.0 {
            let zoom = ZOOM_RANGE.clamp(self.to_screen.scaling * (scroll_delta * WHEEL_ZOOM_RATE).exp());
            let pivot = self.to_screen.inverse() * pointer;
            let corner = pivot - (pointer - screen_rect.min) / zoom;
            self.scene_rect = Rect::from_min_size(corner, screen_rect.size() / zoom);
        }
    }

    /// Pans for a middle or right drag that starts anywhere on the canvas.
    ///
    /// egui_graph itself handles only a middle drag that starts on `background`.
    pub fn handle_pan(&mut self, ui: &Ui, screen_rect: Rect, background: &egui::Response, zoom: f32) {
        let pointer = ui.input(|input| input.pointer.clone());
        let is_panning = (pointer.middle_down() || pointer.secondary_down())
            && pointer.is_decidedly_dragging()
            && pointer.press_origin().is_some_and(|origin| is_over_canvas(ui, screen_rect, origin));
        if is_panning && !background.dragged_by(PointerButton::Middle) {
            self.scene_rect = self.scene_rect.translate(-pointer.delta() / zoom);
            ui.ctx().request_repaint();
        }
    }

    /// Makes the text in `layers` sharp once `zoom` is stable. Rasterizing a font at each passing size would be slow.
    pub fn sharpen_text(&mut self, ctx: &egui::Context, layers: &[egui::LayerId], zoom: f32) {
        let zoom = (zoom * 1024.0).round() / 1024.0;
        if zoom != self.previous_zoom {
            self.previous_zoom = zoom;
            ctx.request_repaint();
        } else if zoom != 1.0 {
            for &layer in layers {
                rasterize_text_at_zoom(ctx, layer, zoom);
            }
        }
    }
}

fn find_scroll_unit(ui: &Ui) -> Option<MouseWheelUnit> {
    ui.input(|input| {
        input.events.iter().find_map(|event| match event {
            Event::MouseWheel { unit, .. } => Some(*unit),
            _ => None,
        })
    })
}

/// Returns whether `position` is inside `screen_rect` and is not covered by a popup.
fn is_over_canvas(ui: &Ui, screen_rect: Rect, position: Pos2) -> bool {
    screen_rect.contains(position)
        && ui.ctx().layer_id_at(position).is_none_or(|layer| layer.order == ui.layer_id().order)
}
