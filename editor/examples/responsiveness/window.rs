//! Paints egui's output to a texture, as eframe paints it to a window. The editor's tests use it too.

use effuse::wgpu;
use eframe::egui_wgpu::{RenderState, RendererOptions, ScreenDescriptor, WgpuConfiguration};

/// The size of the window, in points and in pixels.
pub const WINDOW_SIZE: [u32; 2] = [1600, 960];

/// A device with egui's renderer, and the texture that takes the place of a surface. Clones share them.
#[derive(Clone)]
pub struct OffscreenWindow {
    pub render_state: RenderState,
    pub texture: wgpu::Texture,
}

impl OffscreenWindow {
    pub fn new(configuration: &WgpuConfiguration) -> Self {
        let instance = pollster::block_on(configuration.wgpu_setup.new_instance());
        let render_state =
            pollster::block_on(RenderState::create(configuration, &instance, None, RendererOptions::default()))
                .expect("a graphics adapter should be available");
        let texture = render_state.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("window"),
            size: wgpu::Extent3d { width: WINDOW_SIZE[0], height: WINDOW_SIZE[1], depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: render_state.target_format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        Self { render_state, texture }
    }

    /// Applies and clears the changes to egui's own textures.
    pub fn update_textures(&self, delta: &mut egui::TexturesDelta) {
        let RenderState { device, queue, renderer, .. } = &self.render_state;
        let mut renderer = renderer.write();
        for (id, images) in delta.set.drain() {
            for image in images {
                renderer.update_texture(device, queue, id, &image);
            }
        }
        for id in delta.free.drain() {
            renderer.free_texture(&id);
        }
    }

    /// Paints `primitives`, and waits until the device has done so, behind everything else in its queue.
    pub fn paint_primitives(&self, primitives: &[egui::ClippedPrimitive]) {
        let RenderState { device, queue, renderer, .. } = &self.render_state;
        let mut renderer = renderer.write();
        let screen = ScreenDescriptor { size_in_pixels: WINDOW_SIZE, pixels_per_point: 1.0 };
        let mut encoder = device.create_command_encoder(&Default::default());
        renderer.update_buffers(device, queue, &mut encoder, primitives, &screen);
        let attachment = wgpu::RenderPassColorAttachment {
            view: &self.texture.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations::default(),
        };
        let descriptor = wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        renderer.render(&mut encoder.begin_render_pass(&descriptor).forget_lifetime(), primitives, &screen);
        let submission_index = Some(queue.submit([encoder.finish()]));
        device.poll(wgpu::PollType::Wait { submission_index, timeout: None }).expect("the frame should be painted");
    }
}
