//! A range of frames to render. `gpu` renders it, and `media` writes the result.

use image::DynamicImage;

/// A range of frames at a constant frame rate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    /// The width and height, in pixels.
    pub size: [u32; 2],
    /// The time of the first frame, in seconds.
    pub time: f64,
    /// The number of frames per second.
    pub fps: f64,
    /// The number of frames.
    pub frames: u64,
    /// The type of each channel.
    pub depth: Depth,
}

impl Shot {
    /// Returns the shot of one 8-bit frame at `time`, in seconds.
    pub fn still(size: [u32; 2], time: f64) -> Self {
        Self { size, time, fps: 60.0, frames: 1, depth: Depth::Byte }
    }
}

/// The type of each channel of a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Depth {
    /// Eight bits, clamped.
    Byte,
    /// The graph's unrounded values. The image's [`color_space`](DynamicImage::color_space) is linear if the graph's is.
    Float,
}

/// The progress of rendering a [`Shot`].
#[derive(Debug)]
pub enum Progress {
    /// A frame before the shot has been simulated, because the effect has feedback.
    Leading {
        /// The index of that frame.
        done: u64,
        /// The number of frames before the shot.
        total: u64,
    },
    /// The index of a frame in the shot, and its image.
    Frame(u64, DynamicImage),
}
