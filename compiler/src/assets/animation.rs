//! Animated image files, and their playback.

use std::fmt;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};

use image::RgbaImage;

use crate::error::{Error, Result};

/// A time this close below the start of a frame counts as that frame, since both carry rounding errors.
const TIME_TOLERANCE_SECONDS: f64 = 1e-6;

/// The full canvas of an animation at one time.
#[derive(Debug)]
pub struct AnimationFrame {
    /// sRGB with straight alpha.
    pub pixels: RgbaImage,
    /// How long it is shown. Always positive.
    pub delay_seconds: f64,
}

/// The frames of one loop of an animation.
pub type FrameIterator = Box<dyn Iterator<Item = Result<AnimationFrame>>>;

/// An animated GIF, PNG or WebP file. It stays compressed in memory.
#[derive(Clone)]
pub struct Animation {
    path: PathBuf,
    size: [u32; 2],
    open_frames: Arc<dyn Fn() -> Result<FrameIterator> + Send + Sync>,
}

impl Animation {
    #[cfg(feature = "decoders")]
    pub(super) fn new(
        path: &std::path::Path,
        size: [u32; 2],
        open_frames: impl Fn() -> Result<FrameIterator> + Send + Sync + 'static,
    ) -> Self {
        Self { path: path.to_owned(), size, open_frames: Arc::new(open_frames) }
    }

    /// Returns the width and the height of every frame.
    pub fn get_size(&self) -> [u32; 2] {
        self.size
    }

    /// Decodes the frames of one loop, one at a time.
    pub fn decode_frames(&self) -> Result<FrameIterator> {
        (self.open_frames)()
    }
}

impl fmt::Debug for Animation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Animation").field("path", &self.path).field("size", &self.size).finish_non_exhaustive()
    }
}

/// The next frame, or `None` after the last.
type FrameMessage = Result<Option<AnimationFrame>>;

/// Plays an animation in an endless loop, holding only the current frame and the next.
#[derive(Debug)]
pub struct AnimationPlayer {
    animation: Animation,
    /// When each frame that has been decoded so far ends, in seconds.
    end_times: Vec<f64>,
    /// The length of one loop, once its end has been reached.
    duration: Option<f64>,
    /// The mutex only keeps `Effect` `Sync`.
    receiver: Option<Mutex<Receiver<FrameMessage>>>,
    /// The index of the frame after `pixels`.
    next_index: usize,
    pixels: RgbaImage,
}

impl AnimationPlayer {
    /// Creates a player, which decodes nothing until it is advanced.
    pub fn new(animation: Animation) -> Self {
        let pixels = RgbaImage::default();
        Self { animation, end_times: Vec::new(), duration: None, receiver: None, next_index: 0, pixels }
    }

    /// Returns the RGBA rows of the frame at `time`, or `None` if that is the frame returned last.
    pub fn advance(&mut self, time: f64) -> Result<Option<&[u8]>> {
        let time = time.max(0.0) + TIME_TOLERANCE_SECONDS;
        let mut is_new = false;
        loop {
            let looped_time = self.duration.map_or(time, |duration| time % duration);
            let index = self.end_times.partition_point(|&end_time| end_time <= looped_time);
            if index + 1 == self.next_index {
                return Ok(is_new.then_some(self.pixels.as_raw()));
            }
            // Each frame is composited over those before it, so going back means starting over.
            if index < self.next_index {
                self.rewind();
            }
            self.receive_frame().inspect_err(|_| self.rewind())?;
            is_new = true;
        }
    }

    fn rewind(&mut self) {
        self.receiver = None;
        self.next_index = 0;
    }

    /// Takes the next frame, or records the duration if there is none.
    fn receive_frame(&mut self) -> Result<()> {
        let receiver = match &mut self.receiver {
            Some(receiver) => receiver,
            None => self.receiver.insert(Mutex::new(spawn_decoder(self.animation.clone())?)),
        };
        match receiver.get_mut().unwrap_or_else(PoisonError::into_inner).recv().ok().transpose()? {
            Some(Some(frame)) => {
                if self.next_index == self.end_times.len() {
                    self.end_times.push(self.end_times.last().unwrap_or(&0.0) + frame.delay_seconds);
                }
                self.next_index += 1;
                self.pixels = frame.pixels;
            }
            Some(None) if self.duration.is_none() && self.next_index > 0 => {
                self.duration = self.end_times.last().copied();
            }
            _ => {
                let cause = format!("frame {} of the animation cannot be decoded", self.next_index);
                return Err(Error::file(&self.animation.path, cause));
            }
        }
        Ok(())
    }
}

/// Decodes one frame ahead on a thread, which ends when the receiver is dropped.
///
/// The image crate's frame iterators are not `Send`, so an `Effect` cannot hold one.
fn spawn_decoder(animation: Animation) -> Result<Receiver<FrameMessage>> {
    let (sender, receiver) = sync_channel(0);
    let path = animation.path.clone();
    let decode = move || {
        let frames = animation.decode_frames().unwrap_or_else(|error| Box::new(std::iter::once(Err(error))));
        for message in frames.map(|frame| frame.map(Some)).chain([Ok(None)]) {
            if sender.send(message).is_err() {
                break;
            }
        }
    };
    std::thread::Builder::new().spawn(decode).map_err(|error| Error::file(&path, error))?;
    Ok(receiver)
}
