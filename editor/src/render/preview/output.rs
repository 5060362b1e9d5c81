//! Sends rendered frames, and the pixel under the pointer, to the UI thread.

use std::time::{Duration, Instant};

use effuse::gpu::{OffscreenTarget, TextureReadback};
use effuse::{Depth, Result};

use super::protocol::{FrameInfo, PixelSample, PreviewEvent, PreviewFrame, PreviewRequest};
use crate::render::error::RenderResult;
use crate::render::gpu::{DisplayPipelines, FrameConversion, PacedEncoder, RenderContext};

/// The request of one worker step, with the pipelines and the event sender that its results go through.
pub struct StepOutput<'a> {
    pub request: &'a PreviewRequest,
    pub context: &'a RenderContext,
    pub pipelines: &'a DisplayPipelines,
    pub send_event: &'a dyn Fn(PreviewEvent),
}

/// A frame that has been sent to the UI thread.
pub struct DisplayedFrame {
    pub target: OffscreenTarget,
    /// The effect's time, in seconds.
    pub time: f64,
    pub conversion: FrameConversion,
    /// How long the device took for the frame and its conversion.
    pub device_time: Duration,
    pub display_time: Instant,
}

/// The copy of one pixel that has been recorded.
struct PendingPixel {
    uv: [f32; 2],
    depth: Depth,
    readback: TextureReadback,
}

impl StepOutput<'_> {
    pub fn get_conversion(&self, frame: &OffscreenTarget) -> FrameConversion {
        let options = self.request.display;
        FrameConversion::new(self.context, frame.get_size(), options.screen_width, options.channel)
    }

    /// Finishes `encoder`, and sends the frame at `time` that it leaves in `target`, with its hovered pixel.
    pub fn display_frame(
        &self,
        mut encoder: PacedEncoder,
        target: OffscreenTarget,
        time: f64,
    ) -> RenderResult<DisplayedFrame> {
        let effect = encoder.get_effect();
        let info = FrameInfo { time, is_animated: effect.is_animated(), has_feedback: effect.plan().has_feedback() };
        let conversion = self.get_conversion(&target);
        let texture = self.pipelines.record_frame_conversion(encoder.get_command_encoder(), &target, conversion)?;
        let device_time = self.send_hovered_pixel(encoder, &target)?;
        let display_texture = texture.finish(self.context)?;
        let frame = PreviewFrame { display_texture, target: target.clone(), info };
        (self.send_event)(PreviewEvent::Frame(Box::new(frame)));
        Ok(DisplayedFrame { target, time, conversion, device_time, display_time: Instant::now() })
    }

    /// Finishes `encoder`, and sends the hovered pixel of `frame`, if there is one. Returns the device time.
    pub fn send_hovered_pixel(&self, mut encoder: PacedEncoder, frame: &OffscreenTarget) -> RenderResult<Duration> {
        let Some(uv) = self.request.hovered_uv else { return encoder.finish() };
        let pixel = PendingPixel::record(&mut encoder, frame, uv)?;
        let device_time = encoder.finish()?;
        (self.send_event)(PreviewEvent::Pixel(pixel.read_sample()?));
        Ok(device_time)
    }
}

impl PendingPixel {
    /// Records a copy of the pixel of `frame` at `uv`, which runs from 0 to 1 from the top left.
    fn record(encoder: &mut PacedEncoder, frame: &OffscreenTarget, uv: [f32; 2]) -> Result<Self> {
        let size = frame.get_size();
        let position = [0, 1].map(|axis| ((uv[axis] * size[axis] as f32) as u32).min(size[axis] - 1));
        let texture = frame.get_texture();
        let readback =
            TextureReadback::record(frame.get_engine(), encoder.get_command_encoder(), texture, position, [1, 1])?;
        Ok(Self { uv, depth: frame.get_depth(), readback })
    }

    /// Returns the pixel. The recorded commands must have run.
    fn read_sample(self) -> Result<PixelSample> {
        let bytes = self.readback.read_bytes()?;
        let channels = match self.depth {
            Depth::Byte => std::array::from_fn(|channel| f32::from(bytes[channel]) / 255.0),
            Depth::Float => bytemuck::pod_read_unaligned(&bytes),
        };
        Ok(PixelSample { uv: self.uv, channels })
    }
}
