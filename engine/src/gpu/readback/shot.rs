//! Renders a range of frames to images, with the GPU working ahead of their consumer.

use std::collections::VecDeque;

use effuse_compiler::error::{Error, Result};
use effuse_compiler::limits::MAX_FEEDBACK_FRAME_COUNT;
use image::{DynamicImage, Rgba32FImage, RgbaImage};

use super::offscreen::OffscreenTarget;
use crate::gpu::effect::Effect;
use crate::gpu::frame_time::FrameTime;
use crate::gpu::target::Target;
use crate::shot::{Depth, Progress, Shot};

/// The number of frames that are submitted beyond the one that is being waited for.
const MAX_FRAMES_AHEAD: usize = 2;

/// The distance in seconds within which a shot's time counts as that of a frame.
const FRAME_TIME_TOLERANCE: f64 = 1e-6;

impl Effect {
    /// Renders the frame at `time` and waits for it. Feedback is first simulated from 0, at 60 frames per second.
    pub fn image(&mut self, size: [u32; 2], time: f64) -> Result<RgbaImage> {
        Ok(self.render_single_frame(&Shot::still(size, time))?.into_rgba8())
    }

    /// Like [`Effect::image`], with values that are neither rounded nor clamped.
    pub fn float_image(&mut self, size: [u32; 2], time: f64) -> Result<Rgba32FImage> {
        Ok(self.render_single_frame(&Shot { depth: Depth::Float, ..Shot::still(size, time) })?.into_rgba32f())
    }

    /// Renders the frames of `shot` in order, simulating feedback from frame 0. Calls `on_progress` for each frame, and
    /// stops at its first error.
    pub fn film<E: From<Error>>(
        &mut self,
        shot: &Shot,
        mut on_progress: impl FnMut(Progress) -> Result<(), E>,
    ) -> Result<(), E> {
        validate_shot(shot)?;
        let offscreen = OffscreenTarget::new(&self.engine, shot.size, shot.depth)?;
        let has_feedback = self.plan().has_feedback();
        self.reset();
        if has_feedback {
            self.simulate_leading_frames(shot, offscreen.get_target(), &mut on_progress)?;
        }

        let mut unsubmitted_frames = 0..shot.frames;
        let mut pending = VecDeque::new();
        let mut spare = None;
        for index in 0..shot.frames {
            for frame in unsubmitted_frames.by_ref().take(MAX_FRAMES_AHEAD + 1 - pending.len()) {
                let frame_time = get_frame_time(shot, frame, has_feedback);
                pending.push_back(offscreen.submit_readback(self, frame_time, spare.take())?);
            }
            let readback =
                pending.pop_front().ok_or_else(|| Error::Internal(format!("frame {index} was not submitted")))?;
            let image = offscreen.finish_readback(self, &readback)?;
            spare = Some(readback.pixels);
            on_progress(Progress::Frame(index, image))?;
        }
        Ok(())
    }

    fn render_single_frame(&mut self, shot: &Shot) -> Result<DynamicImage> {
        let mut image = None;
        self.film(shot, |progress| -> Result<()> {
            if let Progress::Frame(_, frame) = progress {
                image = Some(frame);
            }
            Ok(())
        })?;
        image.ok_or_else(|| Error::Internal("a shot of one frame rendered none".into()))
    }

    /// Renders the frames from 0 up to the first of `shot`, without reading them back.
    fn simulate_leading_frames<E: From<Error>>(
        &mut self,
        shot: &Shot,
        target: &Target,
        on_progress: &mut impl FnMut(Progress) -> Result<(), E>,
    ) -> Result<(), E> {
        let frame_count = FrameTime::from_time(shot.time, shot.fps).index;
        if frame_count > MAX_FEEDBACK_FRAME_COUNT {
            return Err(E::from(Error::Limit(format!(
                "feedback must simulate all {frame_count} frames before time = {}, over the limit of \
                 {MAX_FEEDBACK_FRAME_COUNT}; use an earlier time or a lower frame rate",
                shot.time
            ))));
        }
        let mut submissions = VecDeque::new();
        for index in 0..frame_count {
            submissions.push_back(self.submit_frame(target, FrameTime::from_index(index, shot.fps))?);
            if submissions.len() > MAX_FRAMES_AHEAD {
                self.engine.wait_for_submission(submissions.pop_front())?;
            }
            on_progress(Progress::Leading { done: index, total: frame_count })?;
        }
        Ok(())
    }
}

fn validate_shot(&Shot { time, fps, .. }: &Shot) -> Result<()> {
    if time.is_finite() && fps.is_finite() && fps > 0.0 {
        return Ok(());
    }
    Err(Error::Argument(format!("`time` must be finite and `fps` must be positive, got time = {time}, fps = {fps}")))
}

/// Returns the time inputs of the frame `index` of `shot`.
///
/// Times are computed from frame numbers where possible, so that a frame is identical in every shot that contains it.
fn get_frame_time(shot: &Shot, index: u64, has_feedback: bool) -> FrameTime {
    let first_number = (shot.time * shot.fps).round();
    let number = first_number + index as f64;
    let starts_on_frame = (first_number / shot.fps - shot.time).abs() < FRAME_TIME_TOLERANCE;
    let time = if has_feedback || (starts_on_frame && shot.frames > 1) {
        number / shot.fps
    } else {
        shot.time + index as f64 / shot.fps
    };
    FrameTime { time, delta_time: shot.fps.recip(), index: number as u64 }
}
