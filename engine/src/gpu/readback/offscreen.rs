//! A target that belongs to the engine, and the readback of its frames.

use crate::gpu::executor::LoopLimitReadback;
use effuse_compiler::error::{Error, Result};
use effuse_compiler::graph::ColorSpace;
use effuse_plan::TexelFormat;
use image::metadata::Cicp;
use image::{DynamicImage, Rgba32FImage, RgbaImage};

use super::texture::{RowLayout, TextureReadback};
use crate::gpu::descriptors::to_texture_format;
use crate::gpu::effect::Effect;
use crate::gpu::engine::Engine;
use crate::gpu::frame_time::FrameTime;
use crate::gpu::target::Target;
use crate::shot::Depth;

/// A texture that effects render to and that can be sampled or read back. Clones share it.
///
/// At [`Depth::Float`] it receives the graph's values unconverted, in any color space.
#[derive(Clone, Debug)]
pub struct OffscreenTarget {
    engine: Engine,
    target: Target,
    depth: Depth,
    layout: RowLayout,
}

/// A frame that has been submitted, with the copies that read it back.
pub(super) struct PendingReadback {
    pub pixels: TextureReadback,
    /// `None` if the plan has no user-defined loops.
    loop_limit_flag: Option<LoopLimitReadback>,
    submission: wgpu::SubmissionIndex,
}

impl OffscreenTarget {
    /// Creates a target of `size` pixels.
    pub fn new(engine: &Engine, size: [u32; 2], depth: Depth) -> Result<Self> {
        let [width, height] = size;
        if size.contains(&0) {
            return Err(Error::Argument(format!(
                "a frame needs at least one pixel in each dimension, got {width}x{height}"
            )));
        }
        engine.check_texture_size(size)?;
        let format = match depth {
            Depth::Byte => TexelFormat::Rgba8Unorm,
            Depth::Float => TexelFormat::Rgba32Float,
        };
        let layout = RowLayout::new(to_texture_format(format), size)?;
        let max_buffer_size = engine.device.limits().max_buffer_size;
        if layout.get_buffer_size() > max_buffer_size {
            return Err(Error::Limit(format!(
                "a frame of {width}x{height} is over the device's limit of {max_buffer_size} bytes for one buffer; \
                 use a smaller size"
            )));
        }
        // The texture's usage depends on the stage.
        engine.tune_stage();
        let view = engine
            .with_error_scope(|| Ok(engine.create_render_texture(size, format, wgpu::TextureUsages::COPY_SRC)))?;
        let target = Target::from_view(&view, to_texture_format(format)).for_readback();
        Ok(Self { engine: engine.clone(), target, depth, layout })
    }

    /// Returns the engine that it was created on.
    pub fn get_engine(&self) -> &Engine {
        &self.engine
    }

    /// Returns the target to render to.
    pub fn get_target(&self) -> &Target {
        &self.target
    }

    /// Returns the texture, which has the usages `TEXTURE_BINDING` and `COPY_SRC`.
    pub fn get_texture(&self) -> &wgpu::Texture {
        self.target.view.texture()
    }

    /// Returns the width and height, in pixels.
    pub fn get_size(&self) -> [u32; 2] {
        self.target.get_size()
    }

    /// Returns the type of each channel.
    pub fn get_depth(&self) -> Depth {
        self.depth
    }

    /// Renders the next frame of `effect`, which continues its feedback, and waits for the image.
    pub fn capture_frame(&self, effect: &mut Effect, frame_time: FrameTime) -> Result<DynamicImage> {
        let pending = self.submit_readback(effect, frame_time, None)?;
        self.finish_readback(effect, &pending)
    }

    /// Waits for the frames that have been submitted, and returns the texture's contents.
    pub fn read_image(&self) -> Result<DynamicImage> {
        let mut encoder = self.engine.create_command_encoder();
        let pixels = TextureReadback::record(&self.engine, &mut encoder, self.get_texture(), [0, 0], self.get_size())?;
        self.engine.submit_and_wait(encoder.finish())?;
        self.decode_image(pixels.read_bytes()?)
    }

    /// Submits a frame and its readback, which reuses the buffer of `spare` if there is one.
    pub(super) fn submit_readback(
        &self,
        effect: &mut Effect,
        frame_time: FrameTime,
        spare: Option<TextureReadback>,
    ) -> Result<PendingReadback> {
        let pixels = match spare {
            Some(pixels) => pixels,
            None => TextureReadback::new(&self.engine, self.layout)?,
        };
        let mut encoder = self.engine.create_command_encoder();
        effect.render_frame(&mut encoder, &self.target, frame_time)?;
        pixels.record_copy(&mut encoder, self.get_texture(), [0, 0]);
        let loop_limit_flag = effect.executor.record_loop_limit_readback(&mut encoder);
        let submission = self.engine.queue.submit([encoder.finish()]);
        Ok(PendingReadback { pixels, loop_limit_flag, submission })
    }

    /// Waits for a `pending` frame of `effect`, and returns its image.
    pub(super) fn finish_readback(&self, effect: &mut Effect, pending: &PendingReadback) -> Result<DynamicImage> {
        self.engine.wait_for_submission(Some(pending.submission.clone()))?;
        if let Some(flag) = &pending.loop_limit_flag {
            effect.executor.report_loop_limit_flag(flag.read_mapped_flag()?)?;
        }
        let mut image = self.decode_image(pending.pixels.read_bytes()?)?;
        if self.depth == Depth::Float && effect.plan().color_space == ColorSpace::Linear {
            image.set_color_space(Cicp::SRGB_LINEAR).map_err(|error| Error::Internal(error.to_string()))?;
        }
        Ok(image)
    }

    fn decode_image(&self, bytes: Vec<u8>) -> Result<DynamicImage> {
        let [width, height] = self.get_size();
        let image = match self.depth {
            Depth::Byte => RgbaImage::from_raw(width, height, bytes).map(DynamicImage::from),
            Depth::Float => {
                Rgba32FImage::from_raw(width, height, bytemuck::pod_collect_to_vec(&bytes)).map(DynamicImage::from)
            }
        };
        image.ok_or_else(|| Error::Internal(format!("a readback is too short for {width}x{height} pixels")))
    }
}
