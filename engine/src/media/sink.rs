//! Writing frames to a single image, a numbered sequence or a video.

use std::fmt;
use std::path::{Path, PathBuf};

use effuse_compiler::assets::{encode_image, get_output_format};
use effuse_compiler::error::{Error, Result};
use effuse_compiler::output::{resolve_target, write_atomically};
use image::{DynamicImage, ImageFormat};

use super::sequence::Numbering;
use super::video::{Clip, Encoder, VideoFormat};
use crate::fs::InputFiles;
use crate::shot::{Depth, Shot};

/// Where the frames of a shot go, by the extension of its path: an image, a numbered sequence or a video.
///
/// Every file appears complete or not at all, and dropping a sink before [`Sink::finish`] leaves no video behind.
pub struct Sink {
    path: PathBuf,
    numbering: Option<Numbering>,
    video: Option<Encoder>,
}

impl Sink {
    /// Returns whether `path` names a video.
    pub fn is_video(path: &Path) -> bool {
        VideoFormat::from_path(path).is_some()
    }

    /// Returns the depth that `path`'s format holds, or an error if no such format can be written.
    pub fn depth(path: &Path) -> Result<Depth> {
        let is_float = !Self::is_video(path) && get_output_format(path)? == ImageFormat::OpenExr;
        Ok(if is_float { Depth::Float } else { Depth::Byte })
    }

    /// Fails if a sink at `path` would overwrite one of `inputs` with a frame of `shot`, counted from `first_number`.
    pub fn check_outputs(path: &Path, shot: &Shot, first_number: u64, inputs: &InputFiles) -> Result<()> {
        let Some(numbering) = find_numbering(path, shot) else { return inputs.check_output(path) };
        // A sequence may have far more frames than its directory has files.
        let directory = resolve_target(&path.with_file_name(".")).map_err(|error| Error::file(path, error))?;
        let numbers = first_number..first_number.saturating_add(shot.frames);
        for entry in directory.read_dir().into_iter().flatten().flatten() {
            let number = numbering.parse_number(&entry.file_name().to_string_lossy());
            if let Some(number) = number.filter(|number| numbers.contains(number)) {
                inputs.check_output(&path.with_file_name(numbering.format_name(number)))?;
            }
        }
        Ok(())
    }

    /// Prepares for the frames of `shot`, and creates the directory if it is missing.
    pub fn new(path: &Path, shot: &Shot) -> Result<Self> {
        Self::with_audio(path, shot, None)
    }

    /// Like [`Sink::new`]. An MP4 or WebM file also gets the audio that `clip` has during `shot`.
    pub fn with_audio(path: &Path, shot: &Shot, clip: Option<&Clip>) -> Result<Self> {
        Self::depth(path)?;
        std::fs::create_dir_all(path.parent().unwrap_or(path)).map_err(|error| Error::file(path, error))?;
        let video = VideoFormat::from_path(path).map(|format| Encoder::start(path, format, shot, clip)).transpose()?;
        Ok(Self { path: path.to_owned(), numbering: find_numbering(path, shot), video })
    }

    /// Writes a frame. `number` replaces `####` or `%04d` in the name, or else ends it when there are several.
    pub fn write(&mut self, number: u64, frame: DynamicImage) -> Result<()> {
        if let Some(video) = &mut self.video {
            return video.write_frame(frame.into_rgba8().into_raw());
        }
        let path = match &self.numbering {
            Some(numbering) => self.path.with_file_name(numbering.format_name(number)),
            None => self.path.clone(),
        };
        write_atomically(&path, &encode_image(&frame, &self.path)?)
    }

    /// Completes a video and moves it to its path.
    pub fn finish(self) -> Result<()> {
        self.video.map_or(Ok(()), Encoder::finish)
    }
}

impl fmt::Debug for Sink {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Sink").field("path", &self.path).finish_non_exhaustive()
    }
}

/// Returns `None` if all frames of `shot` go to the one file `path`.
fn find_numbering(path: &Path, shot: &Shot) -> Option<Numbering> {
    if Sink::is_video(path) { None } else { Numbering::from_path(path, shot.frames) }
}
