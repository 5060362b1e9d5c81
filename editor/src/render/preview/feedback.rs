//! Tracks the simulation of an effect with feedback, which cannot skip a frame or go back.

/// How far the feedback of an effect has been simulated.
#[derive(Debug, Default)]
pub struct FeedbackProgress {
    /// The number of frames since the last reset, which is the index of the next one.
    frame_count: u64,
    /// Whether some of those frames had other literals or another size than the current ones.
    is_inconsistent: bool,
}

impl FeedbackProgress {
    pub fn mark_inconsistent(&mut self) {
        self.is_inconsistent = true;
    }

    /// Returns whether the simulation must start from frame 0 to reach the frame `requested_index`.
    ///
    /// An inconsistent history is acceptable while the inputs are changing. A paused frame has to be exact.
    pub fn needs_reset(&self, requested_index: u64, is_changing: bool) -> bool {
        self.frame_count == 0 || self.frame_count - 1 > requested_index || (self.is_inconsistent && !is_changing)
    }

    /// Returns whether the frame `requested_index` has been simulated.
    pub fn has_reached(&self, requested_index: u64) -> bool {
        self.frame_count > requested_index
    }

    /// Counts one more frame, and returns its index.
    pub fn advance_frame(&mut self) -> u64 {
        self.frame_count += 1;
        self.frame_count - 1
    }
}
