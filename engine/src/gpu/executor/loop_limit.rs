//! The flag that shaders set when a user's loop exceeds its iteration limit, and its readback.

use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Mutex, PoisonError};

use effuse_compiler::error::{Error, Result};
use wgpu::BufferUsages;

use crate::gpu::engine::Engine;

const FLAG_BYTES: u64 = 4;

/// Shaders only ever set the flag, so one late readback covers all earlier frames.
pub(super) struct LoopLimitFlag {
    pub buffer: wgpu::Buffer,
    readback: LoopLimitReadback,
}

impl LoopLimitFlag {
    pub fn new(engine: &Engine) -> Self {
        let buffer = create_buffer(engine, BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST);
        Self { buffer, readback: LoopLimitReadback::new(engine) }
    }

    /// Records a copy of the flag for [`LoopLimitFlag::poll_readback`], unless an earlier copy is still in flight.
    pub fn request_readback(&mut self, encoder: &mut wgpu::CommandEncoder) {
        if self.readback.pending.is_none() {
            self.readback.record_copy(encoder, &self.buffer);
        }
    }

    /// Returns whether a copy has arrived with the flag set. wgpu delivers it during a later submit or poll.
    pub fn poll_readback(&mut self) -> Result<bool> {
        let Some(mut receiver) = self.readback.pending.take() else { return Ok(false) };
        match receiver.get_mut().unwrap_or_else(PoisonError::into_inner).try_recv() {
            Ok(Ok(())) => self.readback.read_mapped_flag(),
            Ok(Err(error)) => Err(Error::Device(error.into())),
            Err(TryRecvError::Empty) => {
                self.readback.pending = Some(receiver);
                Ok(false)
            }
            // The host dropped the encoder without submitting it.
            Err(TryRecvError::Disconnected) => Ok(false),
        }
    }

    /// Records a copy of the flag into a new buffer.
    pub fn record_readback(&self, engine: &Engine, encoder: &mut wgpu::CommandEncoder) -> LoopLimitReadback {
        let mut readback = LoopLimitReadback::new(engine);
        readback.record_copy(encoder, &self.buffer);
        readback
    }

    /// Waits for all submitted work, and returns whether the flag is set.
    pub fn wait_for_value(&self, engine: &Engine) -> Result<bool> {
        let mut encoder = engine.create_command_encoder();
        let readback = self.record_readback(engine, &mut encoder);
        engine.submit_and_wait(encoder.finish())?;
        readback.read_mapped_flag()
    }
}

/// A staging buffer for the flag.
pub struct LoopLimitReadback {
    buffer: wgpu::Buffer,
    /// Receives the result of mapping `buffer`. The mutex is never locked: it keeps `Effect` `Sync`, which a bare
    /// receiver is not.
    pending: Option<Mutex<Receiver<Result<(), wgpu::BufferAsyncError>>>>,
}

impl LoopLimitReadback {
    fn new(engine: &Engine) -> Self {
        Self { buffer: create_buffer(engine, BufferUsages::MAP_READ | BufferUsages::COPY_DST), pending: None }
    }

    fn record_copy(&mut self, encoder: &mut wgpu::CommandEncoder, flag: &wgpu::Buffer) {
        let (sender, receiver) = channel();
        encoder.copy_buffer_to_buffer(flag, 0, &self.buffer, 0, FLAG_BYTES);
        // Sending fails only if the readback has been dropped, and then nothing needs the result.
        encoder.map_buffer_on_submit(&self.buffer, wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        self.pending = Some(Mutex::new(receiver));
    }

    /// Returns whether the flag was set. The submission that copies it must have been waited for.
    pub fn read_mapped_flag(&self) -> Result<bool> {
        let bytes = self.buffer.get_mapped_range(..).map_err(|error| Error::Device(error.into()))?;
        let is_set = bytes.iter().any(|&byte| byte != 0);
        drop(bytes);
        self.buffer.unmap();
        Ok(is_set)
    }
}

fn create_buffer(engine: &Engine, usage: BufferUsages) -> wgpu::Buffer {
    let label = Some("effuse loop limit flag");
    engine.device().create_buffer(&wgpu::BufferDescriptor { label, size: FLAG_BYTES, usage, mapped_at_creation: false })
}
