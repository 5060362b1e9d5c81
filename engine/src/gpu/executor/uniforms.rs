//! One uniform buffer for each frame in flight, so that two frames in one submission do not overwrite each other.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::gpu::engine::Engine;

#[derive(Default)]
pub(super) struct UniformPool {
    buffers: Vec<PooledBuffer>,
    /// The index of the buffer that holds the current frame's uniforms.
    pub current_index: usize,
    /// Set when the host drops an encoder that holds a frame, which then never writes its cached textures.
    abandoned_flag: Arc<AtomicBool>,
}

struct PooledBuffer {
    buffer: wgpu::Buffer,
    /// An [`InFlightGuard`] holds a second reference while a frame uses the buffer.
    token: Arc<()>,
}

/// Lives until the GPU has finished one frame, or until that frame's encoder is dropped.
struct InFlightGuard {
    _token: Arc<()>,
    abandoned_flag: Arc<AtomicBool>,
    is_finished: bool,
}

impl InFlightGuard {
    fn finish(mut self) {
        self.is_finished = true;
    }
}

impl Drop for InFlightGuard {
    fn drop(&mut self) {
        if !self.is_finished {
            self.abandoned_flag.store(true, Ordering::Relaxed);
        }
    }
}

impl UniformPool {
    /// Returns whether a frame has been dropped without being submitted since the last call.
    pub fn take_abandoned_flag(&self) -> bool {
        self.abandoned_flag.swap(false, Ordering::Relaxed)
    }

    /// Returns the buffer of the latest upload.
    pub fn get_current_buffer(&self) -> Option<&wgpu::Buffer> {
        self.buffers.get(self.current_index).map(|pooled| &pooled.buffer)
    }

    /// Writes `words` to a buffer that no frame in flight uses, and reserves it until the work in `encoder` is done.
    /// The length of `words` must be the same in every call.
    pub fn upload_words(&mut self, engine: &Engine, encoder: &wgpu::CommandEncoder, words: &[u32]) {
        let free_index = self.buffers.iter().position(|pooled| Arc::strong_count(&pooled.token) == 1);
        self.current_index = free_index.unwrap_or(self.buffers.len());
        if free_index.is_none() {
            let buffer = engine.device().create_buffer(&wgpu::BufferDescriptor {
                label: Some("effuse uniforms"),
                size: size_of_val(words) as u64,
                usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            });
            self.buffers.push(PooledBuffer { buffer, token: Arc::default() });
        }
        let PooledBuffer { buffer, token } = &self.buffers[self.current_index];
        engine.queue().write_buffer(buffer, 0, bytemuck::cast_slice(words));
        let guard =
            InFlightGuard { _token: token.clone(), abandoned_flag: self.abandoned_flag.clone(), is_finished: false };
        encoder.on_submitted_work_done(move || guard.finish());
    }
}
