//! Records one frame pass by pass, so that it can span several submissions.

use std::ops::Range;

use effuse_compiler::error::{Error, Result};
use effuse_plan::PassId;

use super::{Effect, is_empty};
use crate::gpu::executor::PlannedPass;
use crate::gpu::frame_time::FrameTime;
use crate::gpu::target::Target;

/// A frame whose passes the host records itself, with any number of encoders.
///
/// The encoders must be submitted in the order in which they were used. If there is more than one, all of them must be
/// submitted before the effect's next frame begins, which may reuse this frame's uniform buffer.
#[derive(Debug)]
pub struct FrameRecorder<'a> {
    effect: &'a mut Effect,
    target: &'a Target,
}

impl<'a> FrameRecorder<'a> {
    /// Plans a frame of `effect`, and records everything that precedes its passes.
    pub fn begin(
        effect: &'a mut Effect,
        encoder: &mut wgpu::CommandEncoder,
        target: &'a Target,
        frame_time: FrameTime,
    ) -> Result<Self> {
        if is_empty(target) {
            return Err(Error::Argument("the width and height of `target` must be at least 1".into()));
        }
        effect.plan_frame(encoder, target, frame_time)?;
        effect.executor.begin_frame(encoder);
        Ok(Self { effect, target })
    }

    /// Returns the passes that the frame needs, in the order in which they must be recorded.
    pub fn list_passes(&self) -> Vec<PlannedPass> {
        self.effect.executor.list_planned_passes()
    }

    /// Records all of `pass`, or only its `rows` if it is [divisible](PlannedPass::is_divisible).
    ///
    /// The strips of a pass must be recorded in order, from row 0 to the last row.
    pub fn record_pass(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        pass: PassId,
        rows: Option<Range<u32>>,
    ) -> Result<()> {
        self.effect.executor.record_pass(encoder, pass, self.target, rows)
    }

    /// Ends the frame, after all of its passes have been recorded.
    pub fn finish(self) {
        self.effect.executor.end_frame();
    }
}
