//! Measures an effect's frames and passes by the wall clock.

use std::time::{Duration, Instant};

use effuse_compiler::error::Result;

use super::effect::{Effect, FrameRecorder};
use super::frame_time::{DEFAULT_FRAME_RATE, FrameTime};
use super::readback::OffscreenTarget;
use super::target::Target;
use crate::shot::Depth;

const WARM_UP_FRAME_COUNT: u32 = 3;
/// The number of samples of [`Effect::measure_recording_time`].
const RECORDED_FRAME_COUNT: u32 = 31;
/// How often a GPU runs a pass in one submission, so that the submission's overhead is negligible.
const GPU_REPEAT_COUNT: u32 = 20;

impl Effect {
    /// Returns the mean duration of `frame_count` frames from `time` on, with all CPU work and no readback.
    pub fn measure_frame_time(&mut self, size: [u32; 2], time: f64, frame_count: u32) -> Result<Duration> {
        let offscreen = OffscreenTarget::new(&self.engine, size, Depth::Byte)?;
        let warm_up_time = time - f64::from(WARM_UP_FRAME_COUNT) / DEFAULT_FRAME_RATE;
        self.run_frames(offscreen.get_target(), warm_up_time, WARM_UP_FRAME_COUNT)?;
        let start_time = Instant::now();
        self.run_frames(offscreen.get_target(), time, frame_count)?;
        let mean = start_time.elapsed() / frame_count.max(1);
        self.executor.wait_for_loop_limit_flag()?;
        Ok(mean)
    }

    /// Returns the median time that [`Effect::render`] takes on the host's thread, including its calls to wgpu.
    pub fn measure_recording_time(&mut self, size: [u32; 2], time: f64) -> Result<Duration> {
        let offscreen = OffscreenTarget::new(&self.engine, size, Depth::Byte)?;
        let mut durations = Vec::new();
        for frame in 0..RECORDED_FRAME_COUNT {
            let mut encoder = self.engine.create_command_encoder();
            let start_time = Instant::now();
            self.render_frame(&mut encoder, offscreen.get_target(), get_later_frame(time, frame))?;
            durations.push(start_time.elapsed());
            // The encoder is dropped, but the frame's uniforms are in the queue.
            self.engine.wait_for_submission(Some(self.engine.queue.submit([])))?;
        }
        durations.sort();
        Ok(durations[durations.len() / 2])
    }

    /// Returns the duration of each pass of the frame at `time`, run by itself, or `None` if a playing effect skips it.
    pub fn measure_pass_times(&mut self, size: [u32; 2], time: f64) -> Result<Vec<Option<Duration>>> {
        let engine = self.engine.clone();
        let offscreen = OffscreenTarget::new(&engine, size, Depth::Byte)?;
        let target = offscreen.get_target();
        let repeat_count = if engine.get_device_profile().is_software { 1 } else { GPU_REPEAT_COUNT };
        let mut durations = vec![None; self.plan().passes.len()];
        // The previous frame fills the cached textures.
        self.submit_frame(target, FrameTime::from_time(time - DEFAULT_FRAME_RATE.recip(), DEFAULT_FRAME_RATE))?;

        let mut encoder = engine.create_command_encoder();
        let mut recorder = FrameRecorder::begin(self, &mut encoder, target, get_later_frame(time, 0))?;
        engine.submit_and_wait(encoder.finish())?;
        for pass in recorder.list_passes() {
            let mut encoder = engine.create_command_encoder();
            for _ in 0..repeat_count {
                recorder.record_pass(&mut encoder, pass.id, None)?;
            }
            let commands = encoder.finish();
            let start_time = Instant::now();
            engine.submit_and_wait(commands)?;
            durations[pass.id.to_index()] = Some(start_time.elapsed() / repeat_count);
        }
        recorder.finish();
        self.executor.wait_for_loop_limit_flag()?;
        Ok(durations)
    }

    /// Renders `frame_count` frames from `time` on, and waits for them.
    fn run_frames(&mut self, target: &Target, time: f64, frame_count: u32) -> Result<()> {
        for frame in 0..frame_count {
            let submission = self.submit_frame(target, get_later_frame(time, frame))?;
            // A software adapter may skip a queued frame that a later one overwrites.
            if self.engine.get_adapter_info().device_type == wgpu::DeviceType::Cpu {
                self.engine.wait_for_submission(Some(submission))?;
            }
        }
        self.engine.wait_for_submission(None)
    }
}

/// Returns the frame that is `frame_count` frames after `time`.
fn get_later_frame(time: f64, frame_count: u32) -> FrameTime {
    FrameTime::from_time(time + f64::from(frame_count) / DEFAULT_FRAME_RATE, DEFAULT_FRAME_RATE)
}
