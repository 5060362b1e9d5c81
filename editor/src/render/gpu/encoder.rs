//! Encodes the frames of an effect, and submits whenever the encoded work reaches the budget.

use std::time::Duration;

use effuse::gpu::{FrameRecorder, FrameTime, LiveEditing, OffscreenTarget, PlannedPass};
use effuse::{Effect, Engine, wgpu};

use super::budget::SubmissionBudget;
use super::context::{DeviceSharing, RenderContext};
use crate::render::error::RenderResult;

/// The frames per second at which feedback is simulated, as in `effuse render`.
pub const FRAME_RATE: f64 = 60.0;

/// The longest that one submission should delay a frame of the window.
const MAX_SHARED_SUBMISSION_DURATION: Duration = Duration::from_millis(16);

/// The maximum number of frames in one submission. Each of them occupies a uniform buffer.
const MAX_PENDING_FRAME_COUNT: u32 = 32;

/// An effect on the preview engine, with the estimated durations of its passes.
pub struct PacedEffect {
    pub effect: Effect,
    budget: SubmissionBudget,
}

impl PacedEffect {
    pub fn new(context: &RenderContext, effect: Effect) -> Self {
        let max_duration = match context.get_sharing() {
            DeviceSharing::Shared => MAX_SHARED_SUBMISSION_DURATION,
            DeviceSharing::Separate => Duration::MAX,
        };
        let is_software = effect.get_engine().get_device_profile().is_software;
        let has_user_loops = effect.plan().passes.iter().map(|pass| pass.has_user_loops());
        let budget = SubmissionBudget::new(max_duration, is_software, has_user_loops);
        Self { effect, budget }
    }
}

/// Encodes frames of one effect, and any commands that use them. [`PacedEncoder::finish`] runs what remains.
pub struct PacedEncoder<'a> {
    effect: &'a mut Effect,
    batch: Batch<'a>,
}

/// The submission that is being encoded.
struct Batch<'a> {
    context: &'a RenderContext,
    engine: Engine,
    budget: &'a mut SubmissionBudget,
    encoder: wgpu::CommandEncoder,
    /// The number of frames that may still begin in this submission.
    free_frame_count: u32,
    /// The number of earlier submissions, and their total duration.
    submission_count: u32,
    device_time: Duration,
}

impl<'a> PacedEncoder<'a> {
    pub fn new(context: &'a RenderContext, PacedEffect { effect, budget }: &'a mut PacedEffect) -> Self {
        let engine = effect.get_engine().clone();
        let encoder = engine.device().create_command_encoder(&Default::default());
        Self {
            effect,
            batch: Batch {
                context,
                engine,
                budget,
                encoder,
                free_frame_count: MAX_PENDING_FRAME_COUNT,
                submission_count: 0,
                device_time: Duration::ZERO,
            },
        }
    }

    pub fn get_effect(&self) -> &Effect {
        self.effect
    }

    /// Returns the encoder, for commands that take a negligible time.
    pub fn get_command_encoder(&mut self) -> &mut wgpu::CommandEncoder {
        &mut self.batch.encoder
    }

    /// Returns the estimated device time of everything that has been recorded, in seconds.
    pub fn estimate_total_seconds(&self) -> f64 {
        self.batch.device_time.as_secs_f64() + self.batch.budget.estimate_pending_seconds()
    }

    /// Records one frame, which continues the effect's feedback. It blocks while earlier strips run.
    pub fn record_frame(&mut self, target: &OffscreenTarget, frame_time: FrameTime) -> RenderResult<()> {
        // After an error the batch is dropped. The effect detects that only for the first submission of a frame.
        self.record_passes(target, frame_time).inspect_err(|_| self.effect.invalidate_cache())
    }

    fn record_passes(&mut self, target: &OffscreenTarget, frame_time: FrameTime) -> RenderResult<()> {
        if self.batch.free_frame_count == 0 {
            self.batch.submit()?;
        }
        let first_submission = self.batch.submission_count;
        let mut recorder = FrameRecorder::begin(self.effect, &mut self.batch.encoder, target.get_target(), frame_time)?;
        for pass in recorder.list_passes() {
            self.batch.record_pass(&mut recorder, &pass)?;
        }
        recorder.finish();
        // The next frame's uniforms and video pixels are written through the queue, ahead of the whole submission. They
        // would replace those of this frame, whose uniform buffer is reserved only during its first submission.
        if self.batch.submission_count != first_submission || self.effect.has_animated_images() {
            self.batch.free_frame_count = 0;
        } else {
            self.batch.free_frame_count -= 1;
        }
        Ok(())
    }

    /// Records the frame at `time`, in seconds, after simulating any feedback from frame 0.
    pub fn record_from_start(&mut self, target: &OffscreenTarget, time: f64) -> RenderResult<()> {
        let frame_time = FrameTime::from_time(time, FRAME_RATE);
        if !self.effect.plan().has_feedback() {
            return self.record_frame(target, frame_time);
        }
        self.effect.reset();
        for index in 0..=frame_time.index {
            self.record_frame(target, FrameTime::from_index(index, FRAME_RATE))?;
        }
        Ok(())
    }

    /// Runs the remaining commands and waits for them. Returns the device time of all submissions.
    pub fn finish(mut self) -> RenderResult<Duration> {
        self.batch.submit().inspect_err(|_| self.effect.invalidate_cache())?;
        self.batch.budget.complete_frame();
        self.effect.check_loop_limit()?;
        Ok(self.batch.device_time)
    }
}

impl Batch<'_> {
    fn record_pass(&mut self, recorder: &mut FrameRecorder, pass: &PlannedPass) -> RenderResult<()> {
        let [_, height] = pass.extent;
        let mut first_row = 0;
        while first_row < height {
            match self.budget.reserve_rows(pass, height - first_row) {
                Some(row_count) => {
                    let strip = (row_count < height).then_some(first_row..first_row + row_count);
                    recorder.record_pass(&mut self.encoder, pass.id, strip)?;
                    first_row += row_count;
                }
                None => self.submit()?,
            }
        }
        Ok(())
    }

    fn submit(&mut self) -> RenderResult<()> {
        let next_encoder = self.engine.device().create_command_encoder(&Default::default());
        let encoder = std::mem::replace(&mut self.encoder, next_encoder);
        // An invalid command buffer must not reach the UI thread, where submitting it would panic.
        let commands = self.engine.with_error_scope(|| Ok(encoder.finish()))?;
        let duration = self.context.execute(&self.engine, commands)?;
        self.budget.complete_submission(duration);
        self.device_time += duration;
        self.submission_count += 1;
        self.free_frame_count = MAX_PENDING_FRAME_COUNT;
        Ok(())
    }
}
