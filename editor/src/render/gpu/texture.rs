//! A texture that is registered with egui's renderer.

use effuse::wgpu;
use egui::load::SizedTexture;

use super::context::RenderContext;

/// A texture of the window's device that egui can draw until the end of the frame in which this value is dropped.
///
/// Only the UI thread uses it, since registering locks egui's renderer.
#[derive(Debug)]
pub struct DisplayTexture {
    context: RenderContext,
    id: egui::TextureId,
    view: wgpu::TextureView,
    filter: wgpu::FilterMode,
}

impl DisplayTexture {
    /// Registers `texture`, which holds premultiplied, sRGB-encoded colors, with linear filtering.
    pub fn new(context: &RenderContext, texture: &wgpu::Texture) -> Self {
        let window = context.get_window();
        let view = texture.create_view(&Default::default());
        let filter = wgpu::FilterMode::Linear;
        let id = window.renderer.write().register_native_texture(&window.device, &view, filter);
        Self { context: context.clone(), id, view, filter }
    }

    pub fn get_id(&self) -> egui::TextureId {
        self.id
    }

    pub fn set_filter(&mut self, filter: wgpu::FilterMode) {
        if filter != self.filter {
            self.filter = filter;
            let window = self.context.get_window();
            window.renderer.write().update_egui_texture_from_wgpu_texture(&window.device, &self.view, filter, self.id);
        }
    }
}

impl Drop for DisplayTexture {
    fn drop(&mut self) {
        self.context.release_texture(self.id);
    }
}

impl From<&DisplayTexture> for SizedTexture {
    fn from(display_texture: &DisplayTexture) -> Self {
        let texture = display_texture.view.texture();
        Self::new(display_texture.id, [texture.width() as f32, texture.height() as f32])
    }
}
