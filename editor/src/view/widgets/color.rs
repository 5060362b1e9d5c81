//! The editor for a color.

use effuse::edit::format_color;
use egui::Ui;
use serde_json::Value;

/// Converts up to four components to bytes with straight alpha.
///
/// A single component is a gray level. Otherwise a missing color channel is 0. A missing alpha is 1.
pub fn to_rgba8(components: &[f64]) -> [u8; 4] {
    let mut channels = [0.0, 0.0, 0.0, 1.0];
    if let [gray] = *components {
        channels[..3].fill(gray);
    }
    for (channel, &component) in channels.iter_mut().zip(components) {
        *channel = component;
    }
    channels.map(|channel| (channel * 255.0).round() as u8)
}

/// Shows a color picker button that fills the available width.
pub fn show_color_editor(ui: &mut Ui, components: &[f64]) -> Option<Value> {
    let current = to_rgba8(components);
    let mut color = current;
    ui.spacing_mut().interact_size.x = ui.available_width();
    let response = ui.color_edit_button_srgba_unmultiplied(&mut color);
    if response.changed() && color != current { Some(format_color(color).into()) } else { None }
}
