//! The position of a frame on an effect's timeline.

/// The frames per second that are assumed where a caller provides no frame rate.
pub(super) const DEFAULT_FRAME_RATE: f64 = 60.0;

/// The time inputs of one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FrameTime {
    /// The time, in seconds.
    pub time: f64,
    /// The seconds since the previous frame.
    pub delta_time: f64,
    /// The number of earlier frames.
    pub index: u64,
}

impl FrameTime {
    /// Returns the frame at `time`, of an effect that has played from 0 at `fps` frames per second.
    pub fn from_time(time: f64, fps: f64) -> Self {
        Self { time, delta_time: fps.recip(), index: (time * fps).round() as u64 }
    }

    /// Returns the frame `index` of an effect that plays from 0 at `fps` frames per second.
    pub fn from_index(index: u64, fps: f64) -> Self {
        Self { time: index as f64 / fps, delta_time: fps.recip(), index }
    }
}
