//! The preview panel, which shows the rendered frame and the pixel under the pointer.

mod orbit;

use std::fmt;

use effuse::wgpu::FilterMode;
use egui::{
    Align2, Color32, ColorImage, FontId, Painter, PointerButton, Pos2, Rect, Response, Sense, TextureHandle,
    TextureOptions, Ui, Vec2, WidgetInfo, WidgetType, pos2,
};

use self::orbit::OrbitCamera;
use crate::model::action::Action;
use crate::model::session::Session;
use crate::render::{DisplayOptions, DisplayTexture, PixelSample, Pointer};
use crate::view::theme;

const PRESET_SIZES: [[u32; 2]; 7] =
    [[640, 360], [1280, 720], [1920, 1080], [3840, 2160], [512, 512], [1080, 1080], [720, 1280]];
const MAX_FRAME_DIMENSION: u32 = 8192;
const CHANNEL_LABELS: [(Option<u32>, &str); 5] =
    [(None, "RGBA"), (Some(0), "R"), (Some(1), "G"), (Some(2), "B"), (Some(3), "A")];

/// The size of a square of the checkerboard behind a transparent frame, in points.
const CHECKER_SIZE: f32 = 8.0;

const MAX_ZOOM: f32 = 64.0;
/// Above this zoom, pixels are drawn as squares.
const MAX_FILTERED_ZOOM: f32 = 1.5;
/// The natural logarithm of the zoom factor for each point that is scrolled.
const ZOOM_PER_SCROLLED_POINT: f32 = 0.0025;

#[derive(Default)]
pub struct Preview {
    /// The latest frame.
    pub texture: Option<DisplayTexture>,
    /// The latest pixel that was read at `hovered_uv`.
    pub pixel: Option<PixelSample>,
    pub display: DisplayOptions,
    /// The position of the pointer in the frame, from 0 to 1, from the top left.
    pub hovered_uv: Option<[f32; 2]>,
    pub pointer: Pointer,
    checkerboard: Option<TextureHandle>,
    /// A frame size other than the graph's own.
    size_override: Option<[u32; 2]>,
    /// Points per pixel of the frame. `None` fits the frame to the panel.
    zoom: Option<f32>,
    pan: Vec2,
}

impl Preview {
    pub fn get_frame_size(&self, session: &Session) -> [u32; 2] {
        self.size_override.unwrap_or(session.get_document().get_graph().preview.get_size())
    }

    /// Shows the panel. `status` says why the frame is not up to date, if it is not.
    pub fn show(&mut self, ui: &mut Ui, session: &Session, status: Option<String>) -> Vec<Action> {
        let mut actions = ui.horizontal(|ui| self.show_toolbar(ui, session)).inner;
        let response = ui.allocate_response(ui.available_size(), Sense::click_and_drag());
        let frame_size = Vec2::from(self.get_frame_size(session).map(|dimension| dimension as f32));
        let fit_zoom = (response.rect.size() / frame_size).min_elem();
        self.update_zoom_and_pan(ui, &response, fit_zoom);
        let frame_rect =
            Rect::from_center_size(response.rect.center() + self.pan, frame_size * self.zoom.unwrap_or(fit_zoom));
        self.display.screen_width = (frame_rect.width() * ui.pixels_per_point()) as u32;

        let painter = ui.painter_at(response.rect);
        if self.texture.is_none() {
            paint_placeholder(&painter, frame_rect, session);
            return actions;
        }
        self.paint_frame(&painter, frame_rect);
        self.update_hovered_pixel(&response, frame_rect);
        let pixel_text = self.pixel.map(|pixel| format_pixel(pixel, frame_size));
        response.widget_info(|| WidgetInfo {
            current_text_value: pixel_text.clone(),
            ..WidgetInfo::labeled(WidgetType::Image, true, "Rendered frame")
        });

        let caption_rect = response.rect.intersect(frame_rect).shrink(8.0);
        if let Some(text) = pixel_text {
            paint_caption(&painter, caption_rect, Align2::LEFT_BOTTOM, text, theme::TEXT);
        }
        if !session.get_diagnostics().is_empty() {
            let text = "The last frame without problems".into();
            paint_caption(&painter, caption_rect, Align2::LEFT_TOP, text, theme::ERROR);
        } else if let Some(status) = status {
            paint_caption(&painter, caption_rect, Align2::LEFT_TOP, status, theme::WEAK_TEXT);
        }

        match OrbitCamera::find_in_scope(session) {
            Some(camera) => actions.extend(camera.follow_drag(&response)),
            None => self.update_pointer(ui, &response),
        }
        actions
    }

    fn show_toolbar(&mut self, ui: &mut Ui, session: &Session) -> Vec<Action> {
        let mut actions = Vec::from_iter(self.show_size_menu(ui, session));
        let zoom_text = match self.zoom {
            Some(zoom) => format!("{:.0}%", zoom * ui.pixels_per_point() * 100.0),
            None => "Fit".into(),
        };
        let zoom_help = "Fit, or actual pixels. Scroll to zoom, and drag with the middle button to pan.";
        if ui.button(zoom_text).on_hover_text(zoom_help).clicked() {
            self.zoom = if self.zoom.is_some() { None } else { Some(ui.pixels_per_point().recip()) };
            self.pan = Vec2::ZERO;
        }
        ui.spacing_mut().item_spacing.x = 1.0;
        for (channel, label) in CHANNEL_LABELS {
            ui.selectable_value(&mut self.display.channel, channel, label);
        }
        if let Some(probe) = session.get_probe() {
            let wire = probe.wire.to_string();
            let text = egui::RichText::new(format!("👁 {} ✖", wire.trim_start_matches('@'))).color(theme::ACCENT);
            if ui.add(egui::Button::new(text).truncate()).on_hover_text("Show the graph's output again").clicked() {
                actions.push(Action::ClearProbe);
            }
        }
        actions
    }

    fn show_size_menu(&mut self, ui: &mut Ui, session: &Session) -> Option<Action> {
        let format_size = |[width, height]: [u32; 2]| format!("{width} × {height}");
        let mut size = self.get_frame_size(session);
        let mut action = None;
        let menu = egui::ComboBox::from_id_salt("size").selected_text(format_size(size)).width(100.0).height(320.0);
        menu.close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show_ui(ui, |ui| {
            for preset in PRESET_SIZES {
                if ui.selectable_value(&mut size, preset, format_size(preset)).clicked() {
                    ui.close();
                }
            }
            ui.horizontal(|ui| {
                for dimension in &mut size {
                    ui.add(egui::DragValue::new(dimension).range(1..=MAX_FRAME_DIMENSION));
                }
            });
            if ui.button("Save as the graph's size").clicked() {
                action = Some(Action::SetPreviewSize(size));
            }
        });
        let graph_size = session.get_document().get_graph().preview.get_size();
        self.size_override = (size != graph_size).then_some(size);
        action
    }

    fn update_zoom_and_pan(&mut self, ui: &Ui, response: &Response, fit_zoom: f32) {
        let factor =
            ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * ZOOM_PER_SCROLLED_POINT).exp());
        if let Some(pointer) = response.hover_pos()
            && factor != 1.0
        {
            let old_zoom = self.zoom.unwrap_or(fit_zoom);
            let new_zoom = (old_zoom * factor).min(MAX_ZOOM);
            if new_zoom <= fit_zoom {
                self.zoom = None;
                self.pan = Vec2::ZERO;
            } else {
                let pivot = pointer - response.rect.center();
                self.zoom = Some(new_zoom);
                self.pan = pivot + (self.pan - pivot) * new_zoom / old_zoom;
            }
        }
        if response.dragged_by(PointerButton::Middle) && self.zoom.is_some() {
            self.pan += response.drag_delta();
        }
    }

    fn paint_frame(&mut self, painter: &Painter, rect: Rect) {
        let Some(texture) = &mut self.texture else { return };
        let checkerboard = self.checkerboard.get_or_insert_with(|| {
            let image = ColorImage::from_gray([2, 2], &[58, 84, 84, 58]);
            painter.ctx().load_texture("checkerboard", image, TextureOptions::NEAREST_REPEAT)
        });
        let checkerboard_uv = Rect::from_min_size(Pos2::ZERO, rect.size() / (2.0 * CHECKER_SIZE));
        painter.image(checkerboard.id(), rect, checkerboard_uv, Color32::WHITE);

        let is_magnified = self.zoom.is_some_and(|zoom| zoom > MAX_FILTERED_ZOOM);
        texture.set_filter(if is_magnified { FilterMode::Nearest } else { FilterMode::Linear });
        painter.image(texture.get_id(), rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
    }

    fn update_hovered_pixel(&mut self, response: &Response, frame_rect: Rect) {
        let position = response.hover_pos().filter(|&position| frame_rect.contains(position));
        self.hovered_uv = position.map(|position| ((position - frame_rect.min) / frame_rect.size()).into());
        if self.hovered_uv.is_none() {
            self.pixel = None;
        }
    }

    /// Moves the graph's `pointer` node while the primary button is down. It stays where it was released.
    fn update_pointer(&mut self, ui: &Ui, response: &Response) {
        let is_button_down = response.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_down());
        self.pointer = match self.hovered_uv {
            Some([u, v]) if is_button_down => Pointer { uv: [u, 1.0 - v], is_pressed: true },
            _ => Pointer { is_pressed: false, ..self.pointer },
        };
    }
}

impl fmt::Debug for Preview {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Preview")
            .field("display", &self.display)
            .field("zoom", &self.zoom)
            .finish_non_exhaustive()
    }
}

/// Paints the reason that there is no frame.
fn paint_placeholder(painter: &Painter, rect: Rect, session: &Session) {
    let graph = session.get_document().get_graph();
    let text = if graph.output.is_none() && graph.outputs.is_empty() {
        "Wire a node to the output to see it here."
    } else if session.get_diagnostics().is_empty() {
        "Compiling…"
    } else {
        "The preview appears once the problems are fixed."
    };
    painter.rect_filled(rect, 4, theme::BACKGROUND);
    let center = painter.clip_rect().center();
    painter.text(center, Align2::CENTER_CENTER, text, FontId::proportional(13.0), theme::WEAK_TEXT);
}

/// Paints `text` on a dark background, in the corner `anchor` of `bounds`.
fn paint_caption(painter: &Painter, bounds: Rect, anchor: Align2, text: String, color: Color32) {
    let galley = painter.layout_no_wrap(text, FontId::monospace(11.0), color);
    let rect = anchor.anchor_size(anchor.pos_in_rect(&bounds), galley.size());
    painter.rect_filled(rect.expand(3.0), 3, theme::BACKGROUND.gamma_multiply(0.85));
    painter.galley(rect.min, galley, color);
}

/// Formats the coordinates of `pixel`, from the bottom left, and its channels.
fn format_pixel(pixel: PixelSample, frame_size: Vec2) -> String {
    let PixelSample { uv: [u, v], channels: [red, green, blue, alpha] } = pixel;
    let x = (u * frame_size.x) as u32;
    let y = ((1.0 - v) * frame_size.y) as u32;
    format!("{x}, {y}  {red:.3} {green:.3} {blue:.3} {alpha:.3}")
}
