//! The timeline panel, which plays, pauses and scrubs the preview's time.

use egui::{Align2, FontId, Response, Sense, Stroke, Ui, WidgetInfo, WidgetType, pos2, vec2};

use crate::model::action::Action;
use crate::view::theme;

/// The number of seconds that the ruler shows. Past its end, it shows the next interval of this length.
const RULER_SECONDS: u32 = 30;
/// The number of seconds between labeled ticks.
const LABEL_INTERVAL: u32 = 5;

#[derive(Debug)]
pub struct Timeline {
    /// In seconds.
    pub time: f64,
    pub is_playing: bool,
    pub is_scrubbing: bool,
}

impl Timeline {
    /// Creates a timeline that plays from `time`.
    pub fn new(time: f64) -> Self {
        Self { time, is_playing: true, is_scrubbing: false }
    }

    pub fn toggle_playback(&mut self) {
        self.time = round_up_to_hundredths(self.time);
        self.is_playing = !self.is_playing;
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Action> {
        let mut action = None;
        ui.horizontal_centered(|ui| {
            if add_icon_button(ui, "⏮", "Back to the start").clicked() {
                self.time = 0.0;
            }
            let (icon, label) = if self.is_playing { ("⏸", "Pause") } else { ("▶", "Play") };
            if add_icon_button(ui, icon, label).clicked() {
                self.toggle_playback();
            }
            self.show_time_field(ui);
            if add_icon_button(ui, "📌", "Make this the graph's preview time").clicked() {
                action = Some(Action::SetPreviewTime(round_up_to_hundredths(self.time)));
            }
            self.show_ruler(ui);
        });
        action
    }

    fn show_time_field(&mut self, ui: &mut Ui) {
        let field = egui::DragValue::new(&mut self.time).range(0.0..=f64::MAX).speed(0.02).fixed_decimals(2);
        let response = ui.add_sized([64.0, 20.0], field.suffix(" s").update_while_editing(false));
        response.widget_info(|| WidgetInfo { label: Some("Time".into()), ..WidgetInfo::drag_value(true, self.time) });
        if response.has_focus() {
            self.is_playing = false;
        }
    }

    fn show_ruler(&mut self, ui: &mut Ui) {
        let response = ui.allocate_response(vec2(ui.available_width(), 26.0), Sense::click_and_drag());
        let rect = response.rect.shrink2(vec2(8.0, 0.0));
        let duration = f64::from(RULER_SECONDS);
        let start_time = (self.time / duration).floor() * duration;
        self.is_scrubbing = response.dragged();
        if let Some(pointer) = response.interact_pointer_pos() {
            // A fraction of 1 would move the ruler to its next interval under the pointer.
            let fraction = f64::from((pointer.x - rect.left()) / rect.width()).clamp(0.0, 0.999);
            self.time = round_up_to_hundredths(start_time + duration * fraction);
        }

        let get_x = |time: f64| rect.left() + rect.width() * ((time - start_time) / duration) as f32;
        let painter = ui.painter_at(response.rect);
        painter.rect_filled(response.rect, 4, theme::BACKGROUND);
        for second in 0..RULER_SECONDS {
            let time = start_time + f64::from(second);
            let has_label = second % LABEL_INTERVAL == 0;
            let tick_height = if has_label { 10.0 } else { 5.0 };
            painter.vline(get_x(time), rect.bottom() - tick_height..=rect.bottom(), Stroke::new(1.0, theme::BORDER));
            if has_label {
                let position = pos2(get_x(time) + 4.0, rect.top() + 3.0);
                painter.text(position, Align2::LEFT_TOP, time, FontId::proportional(11.0), theme::WEAK_TEXT);
            }
        }
        painter.vline(get_x(self.time), rect.y_range(), Stroke::new(2.0, theme::ACCENT));
    }
}

/// Returns a time that the field shows exactly, so that `effuse render --time` renders the same frame.
///
/// It rounds up because feedback cannot go back a frame.
fn round_up_to_hundredths(time: f64) -> f64 {
    // The offset keeps an exact hundredth from rounding up, and adding 0 turns -0 into 0.
    (time * 100.0 - 1e-6).ceil() / 100.0 + 0.0
}

/// Adds a button that shows `icon`, with `label` as its tooltip and accessible name.
fn add_icon_button(ui: &mut Ui, icon: &str, label: &str) -> Response {
    let response = ui.add_sized([30.0, 20.0], egui::Button::new(icon));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, label));
    response.on_hover_text(label)
}
