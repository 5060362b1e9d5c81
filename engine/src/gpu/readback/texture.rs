//! Copies a rectangle of a texture to the host's memory.

use effuse_compiler::error::{Error, Result};

use crate::gpu::engine::Engine;

/// A copy of texels into a staging buffer, which is mapped when the commands that it was recorded in have run.
#[derive(Debug)]
pub struct TextureReadback {
    device: wgpu::Device,
    buffer: wgpu::Buffer,
    layout: RowLayout,
}

/// The arrangement of a rectangle of texels in a staging buffer.
#[derive(Clone, Copy, Debug)]
pub(super) struct RowLayout {
    size: [u32; 2],
    row_bytes: u32,
    padded_row_bytes: u32,
}

impl RowLayout {
    pub fn new(format: wgpu::TextureFormat, size: [u32; 2]) -> Result<Self> {
        let Some(texel_bytes) = format.block_copy_size(None).filter(|_| !format.is_compressed()) else {
            return Err(Error::Argument("only a texture with an uncompressed color format can be read back".into()));
        };
        let row_bytes = size[0] * texel_bytes;
        Ok(Self { size, row_bytes, padded_row_bytes: row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT) })
    }

    pub fn get_buffer_size(self) -> u64 {
        u64::from(self.padded_row_bytes) * u64::from(self.size[1])
    }
}

impl TextureReadback {
    /// Records a copy of the rectangle of `texture` at `origin`, from the top left. It needs the usage `COPY_SRC`.
    pub fn record(
        engine: &Engine,
        encoder: &mut wgpu::CommandEncoder,
        texture: &wgpu::Texture,
        origin: [u32; 2],
        size: [u32; 2],
    ) -> Result<Self> {
        let readback = Self::new(engine, RowLayout::new(texture.format(), size)?)?;
        readback.record_copy(encoder, texture, origin);
        Ok(readback)
    }

    /// Returns the texels, row by row with no padding. It fails unless the recorded commands have run.
    pub fn read_bytes(&self) -> Result<Vec<u8>> {
        // The buffer is mapped during the first poll after its commands have run.
        self.device.poll(wgpu::PollType::Poll).map_err(|error| Error::Device(error.into()))?;
        let mapped = self.buffer.get_mapped_range(..).map_err(|error| Error::Device(error.into()))?;
        let row_bytes = self.layout.row_bytes as usize;
        let mut bytes = Vec::with_capacity(row_bytes * self.layout.size[1] as usize);
        for padded_row in mapped.chunks(self.layout.padded_row_bytes as usize) {
            bytes.extend_from_slice(&padded_row[..row_bytes]);
        }
        drop(mapped);
        self.buffer.unmap();
        Ok(bytes)
    }

    pub(super) fn new(engine: &Engine, layout: RowLayout) -> Result<Self> {
        let descriptor = wgpu::BufferDescriptor {
            label: Some("effuse readback"),
            size: layout.get_buffer_size(),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        };
        let buffer = engine.with_error_scope(|| Ok(engine.device.create_buffer(&descriptor)))?;
        Ok(Self { device: engine.device.clone(), buffer, layout })
    }

    /// Records a copy into the buffer. It may be called again after each [`TextureReadback::read_bytes`].
    pub(super) fn record_copy(&self, encoder: &mut wgpu::CommandEncoder, texture: &wgpu::Texture, [x, y]: [u32; 2]) {
        let [width, height] = self.layout.size;
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(self.layout.padded_row_bytes), ..Default::default() };
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..texture.as_image_copy() },
            wgpu::TexelCopyBufferInfo { buffer: &self.buffer, layout },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
        // `read_bytes` reports a failure to map.
        encoder.map_buffer_on_submit(&self.buffer, wgpu::MapMode::Read, .., drop);
    }
}
