//! Renders the frames of one effect: a draft, then the full resolution, then whatever else the request asks for.

use std::time::Duration;

use effuse::gpu::{FrameTime, LiveEditing, OffscreenTarget};
use effuse::{Depth, Effect};

use super::draft::DraftScale;
use super::feedback::FeedbackProgress;
use super::output::{DisplayedFrame, StepOutput};
use super::protocol::{PassReport, PreviewEvent, PreviewInputs};
use crate::render::error::RenderResult;
use crate::render::gpu::{FRAME_RATE, PacedEffect, PacedEncoder, RenderContext};
use crate::render::snapshot::Snapshot;
use crate::render::worker::StepOutcome;

/// The minimum interval between the frames that are displayed while feedback catches up.
const CATCH_UP_INTERVAL: Duration = Duration::from_millis(80);

/// One step simulates feedback until the frames' estimated duration, or their count, reaches its maximum.
const MAX_CATCH_UP_SECONDS: f64 = 0.008;
const MAX_CATCH_UP_FRAME_COUNT: usize = 32;

pub struct Playback {
    paced: PacedEffect,
    /// The `Snapshot::file_epoch` in which the effect read its files.
    file_epoch: u64,
    state: FrameState,
    feedback: FeedbackProgress,
    /// The 8-bit target of the last frame that was rendered.
    target: Option<OffscreenTarget>,
    /// The last frame that was sent to the UI.
    displayed: Option<DisplayedFrame>,
    /// The frame size at which the passes were last measured.
    measured_size: Option<[u32; 2]>,
}

enum FrameState {
    /// The effect has rendered nothing. Its first frame is a draft, so that it arrives soon.
    New,
    /// The last frame was a draft of paused inputs, was behind the requested time, or failed.
    Incomplete,
    Complete(Box<CompleteFrame>),
}

/// A displayed frame that needs no refinement.
struct CompleteFrame {
    inputs: PreviewInputs,
    /// The same frame with unrounded values. It is rendered when a paused frame is hovered.
    float_target: Option<OffscreenTarget>,
    /// Where the more precise of the frame's targets was last read.
    sampled_uv: Option<[f32; 2]>,
}

impl Playback {
    pub fn new(context: &RenderContext, effect: Effect, file_epoch: u64) -> Self {
        Self {
            paced: PacedEffect::new(context, effect),
            file_epoch,
            state: FrameState::New,
            feedback: FeedbackProgress::default(),
            target: None,
            displayed: None,
            measured_size: None,
        }
    }

    /// Returns the effect, if it read its files in `file_epoch`.
    pub fn get_effect_in_epoch(&self, file_epoch: u64) -> Option<&Effect> {
        (self.file_epoch == file_epoch).then_some(&self.paced.effect)
    }

    /// Applies `snapshot` without compiling, if only literals differ. Returns whether it did.
    pub fn try_update_literals(&mut self, snapshot: &Snapshot) -> bool {
        if self.file_epoch != snapshot.file_epoch || !self.paced.effect.try_update_literals(&snapshot.graph) {
            return false;
        }
        self.feedback.mark_inconsistent();
        true
    }

    pub fn is_frame_complete(&self, inputs: &PreviewInputs) -> bool {
        matches!(&self.state, FrameState::Complete(frame) if frame.inputs == *inputs)
    }

    /// Does the most urgent piece of work that the request of `output` still needs.
    pub fn run_step(&mut self, output: &StepOutput, draft_scale: &mut DraftScale) -> RenderResult<StepOutcome> {
        let request = output.request;
        // This shares a step with the frame, since a playing effect has a new frame to render in every step.
        if request.needs_pass_times && !matches!(self.state, FrameState::New) {
            self.measure_passes(output)?;
        }
        match (&mut self.state, &mut self.displayed) {
            (FrameState::Complete(frame), Some(displayed)) if frame.inputs == request.inputs => {
                frame.run_step(output, &mut self.paced, displayed)
            }
            _ => {
                self.render_frame(output, draft_scale)?;
                Ok(StepOutcome::Pending)
            }
        }
    }

    fn render_frame(&mut self, output: &StepOutput, draft_scale: &mut DraftScale) -> RenderResult<()> {
        let inputs = &output.request.inputs;
        let is_first_frame = matches!(self.state, FrameState::New);
        self.state = FrameState::Incomplete;
        self.paced.effect.set_pointer(inputs.pointer.uv, inputs.pointer.is_pressed);
        let is_complete = if self.paced.effect.plan().has_feedback() {
            self.simulate_feedback(output)?
        } else if inputs.is_changing || is_first_frame {
            let duration = self.render_single_frame(output, draft_scale.scale_size(inputs.size))?;
            // The first frame is not typical: it also fills the cached textures.
            if !is_first_frame {
                draft_scale.add_measurement(duration);
            }
            inputs.is_changing
        } else {
            self.render_single_frame(output, inputs.size)?;
            true
        };
        if is_complete {
            let frame = CompleteFrame { inputs: inputs.clone(), float_target: None, sampled_uv: None };
            self.state = FrameState::Complete(Box::new(frame));
        }
        Ok(())
    }

    /// Renders and displays the requested frame of an effect without feedback, at `size`. Returns the device time.
    fn render_single_frame(&mut self, output: &StepOutput, size: [u32; 2]) -> RenderResult<Duration> {
        let time = output.request.inputs.time;
        let target = self.get_or_create_target(size)?;
        let mut encoder = PacedEncoder::new(output.context, &mut self.paced);
        encoder.record_frame(&target, FrameTime::from_time(time, FRAME_RATE))?;
        let displayed = self.displayed.insert(output.display_frame(encoder, target, time)?);
        Ok(displayed.device_time)
    }

    /// Simulates some frames toward the requested time, at full size. Returns whether the last one is that time's.
    fn simulate_feedback(&mut self, output: &StepOutput) -> RenderResult<bool> {
        let inputs = &output.request.inputs;
        let target = self.get_or_create_target(inputs.size)?;
        let requested_index = FrameTime::from_time(inputs.time, FRAME_RATE).index;
        if self.displayed.is_none() || self.feedback.needs_reset(requested_index, inputs.is_changing) {
            self.paced.effect.reset();
            self.feedback = FeedbackProgress::default();
        } else if self.feedback.has_reached(requested_index) {
            return Ok(true);
        }

        let mut encoder = PacedEncoder::new(output.context, &mut self.paced);
        let mut last_time = 0.0;
        for _ in 0..MAX_CATCH_UP_FRAME_COUNT {
            let frame_time = FrameTime::from_index(self.feedback.advance_frame(), FRAME_RATE);
            encoder.record_frame(&target, frame_time)?;
            last_time = frame_time.time;
            if self.feedback.has_reached(requested_index) || encoder.estimate_total_seconds() >= MAX_CATCH_UP_SECONDS {
                break;
            }
        }

        let is_complete = self.feedback.has_reached(requested_index);
        let is_due = self.displayed.as_ref().is_none_or(|frame| frame.display_time.elapsed() > CATCH_UP_INTERVAL);
        if is_complete || is_due {
            self.displayed = Some(output.display_frame(encoder, target, last_time)?);
        } else {
            encoder.finish()?;
        }
        Ok(is_complete)
    }

    fn get_or_create_target(&mut self, size: [u32; 2]) -> RenderResult<OffscreenTarget> {
        if let Some(target) = self.target.as_ref().filter(|target| target.get_size() == size) {
            return Ok(target.clone());
        }
        self.feedback.mark_inconsistent();
        let target = OffscreenTarget::new(self.paced.effect.get_engine(), size, Depth::Byte)?;
        Ok(self.target.insert(target).clone())
    }

    /// Measures the passes once for each frame size.
    ///
    /// It runs each pass repeatedly and undivided, so it uses a copy of the effect on the background engine.
    fn measure_passes(&mut self, output: &StepOutput) -> RenderResult<()> {
        let inputs = &output.request.inputs;
        if self.measured_size == Some(inputs.size) {
            return Ok(());
        }
        self.measured_size = Some(inputs.size);
        let mut effect = self.paced.effect.copy_to_engine(&output.context.get_background_engine()?)?;
        let times = effect.measure_pass_times(inputs.size, inputs.time)?;
        (output.send_event)(PreviewEvent::Passes(Box::new(PassReport { plan: effect.plan().clone(), times })));
        Ok(())
    }
}

impl CompleteFrame {
    /// Applies a change of the display options or of the hovered pixel, which needs no new 8-bit frame.
    fn run_step(
        &mut self,
        output: &StepOutput,
        paced: &mut PacedEffect,
        displayed: &mut DisplayedFrame,
    ) -> RenderResult<StepOutcome> {
        let hovered_uv = output.request.hovered_uv;
        // Rendering the frame a second time would advance its feedback.
        let can_render_floats = !self.inputs.is_changing && !paced.effect.plan().has_feedback();
        if displayed.conversion != output.get_conversion(&displayed.target) {
            let encoder = PacedEncoder::new(output.context, paced);
            *displayed = output.display_frame(encoder, displayed.target.clone(), displayed.time)?;
            self.sampled_uv = None;
        } else if hovered_uv.is_some() && hovered_uv != self.sampled_uv {
            let target = self.float_target.as_ref().unwrap_or(&displayed.target);
            output.send_hovered_pixel(PacedEncoder::new(output.context, paced), target)?;
            self.sampled_uv = hovered_uv;
        } else if hovered_uv.is_some() && can_render_floats && self.float_target.is_none() {
            let target = OffscreenTarget::new(paced.effect.get_engine(), self.inputs.size, Depth::Float)?;
            let mut encoder = PacedEncoder::new(output.context, paced);
            encoder.record_frame(&target, FrameTime::from_time(self.inputs.time, FRAME_RATE))?;
            output.send_hovered_pixel(encoder, &target)?;
            self.float_target = Some(target);
        } else {
            // The panel discards its pixel when the pointer leaves, so the same position must be read again afterward.
            self.sampled_uv = hovered_uv;
            return Ok(StepOutcome::Complete);
        }
        Ok(StepOutcome::Pending)
    }
}
