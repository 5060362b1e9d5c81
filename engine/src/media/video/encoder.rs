//! Writing a video file.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use effuse_compiler::assets::{composite_over_black, get_extension};
use effuse_compiler::error::{Error, Result};
use effuse_compiler::output::{is_special_file, resolve_target, write_output};
use tempfile::TempPath;

use super::clip::Clip;
use super::ffmpeg::{Ffmpeg, FfmpegCommand};
use super::gif;
use crate::shot::Shot;

/// Viewers slow down a GIF whose frames last less than 1/50 s.
const MAX_GIF_FPS: f64 = 50.0;
/// ffmpeg's `paletteuse` filter makes a pixel with less alpha transparent.
const GIF_ALPHA_THRESHOLD: u8 = 128;
/// Converts sRGB to limited-range BT.709 YCbCr. The encoder takes its color tags from the frames.
const YCBCR_FILTERS: &str = "scale=out_color_matrix=bt709:out_range=tv,format=PIXEL_FORMAT,\
    setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv";
/// Keeps tags, such as a location, and chapters from being copied from an input.
pub(super) const NO_METADATA_OPTIONS: &str = "-map_metadata -1 -map_chapters -1";

/// The formats that can be written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum VideoFormat {
    Mp4,
    Webm,
    Gif,
    Apng,
}

impl VideoFormat {
    pub fn from_path(path: &Path) -> Option<Self> {
        match &*get_extension(path) {
            "mp4" => Some(Self::Mp4),
            "webm" => Some(Self::Webm),
            "gif" => Some(Self::Gif),
            "apng" => Some(Self::Apng),
            _ => None,
        }
    }

    fn build_video_options(self, [width, height]: [u32; 2]) -> String {
        match self {
            // Players need 4:2:0, which needs even dimensions, so an odd one repeats its last line.
            Self::Mp4 => format!(
                "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,fillborders=right={}:bottom={}:mode=smear,{} \
                 -c:v libx264 -preset veryfast -crf 17 -movflags +faststart -f mp4",
                width % 2,
                height % 2,
                YCBCR_FILTERS.replace("PIXEL_FORMAT", "yuv420p"),
            ),
            Self::Webm => format!(
                "-vf {} -c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 4 -row-mt 1 -f webm",
                YCBCR_FILTERS.replace("PIXEL_FORMAT", "yuva420p"),
            ),
            // One palette for the whole video would mean holding every frame.
            Self::Gif => "-filter_complex split[a][b];[a]palettegen=stats_mode=single[p];\
                [b][p]paletteuse=new=1,split[differences][complete] -map [differences] -f gif"
                .into(),
            Self::Apng => "-pred mixed -plays 0 -f apng".into(),
        }
    }

    fn get_audio_options(self) -> Option<&'static str> {
        match self {
            Self::Mp4 => Some("-c:a aac -b:a 192k"),
            Self::Webm => Some("-c:a libopus -b:a 160k"),
            Self::Gif | Self::Apng => None,
        }
    }
}

/// A video being written. It goes to a staging file first, so that a failure leaves the old file as it was.
pub(crate) struct Encoder {
    ffmpeg: Ffmpeg,
    staging_path: TempPath,
    /// For a GIF, a second encoding whose frames are complete. It is larger, and only transparency needs it.
    complete_gif_path: Option<TempPath>,
    has_transparent_gif_pixel: bool,
    path: PathBuf,
    format: VideoFormat,
    /// The fraction of the frames that is kept, which is below 1 if the format cannot hold the frame rate.
    kept_fraction: f64,
    received_frame_count: u64,
    written_frame_count: u64,
}

impl Encoder {
    /// Starts encoding the frames of `shot`, with the audio that `clip` has during it.
    pub fn start(path: &Path, format: VideoFormat, shot: &Shot, clip: Option<&Clip>) -> Result<Self> {
        let [width, height] = shot.size;
        let fps = if format == VideoFormat::Gif { shot.fps.min(MAX_GIF_FPS) } else { shot.fps };
        let staging_path = create_staging_file(path)?;
        let mut command = FfmpegCommand::new(path).add_options(&format!(
            "-y -copyts -f rawvideo -pix_fmt rgba -video_size {width}x{height} -framerate {fps} -i pipe:0"
        ));
        if let Some(clip) = clip
            && let Some(codec_options) = format.get_audio_options()
            && let Some(filters) = clip.build_audio_filters(shot)
        {
            let audio_options = format!("-map 0:v -map 1:a:0 -af {filters} {codec_options}");
            command = command.add_input(&clip.path)?.add_options(&audio_options);
        }
        let command = command.add_options(NO_METADATA_OPTIONS).add_options(&format.build_video_options(shot.size));
        let mut command = command.add_file(&staging_path)?;
        let complete_gif_path = (format == VideoFormat::Gif).then(|| create_staging_file(path)).transpose()?;
        if let Some(complete_gif_path) = &complete_gif_path {
            command = command.add_options("-map [complete] -gifflags 0 -f gif").add_file(complete_gif_path)?;
        }
        Ok(Self {
            ffmpeg: command.spawn()?,
            staging_path,
            complete_gif_path,
            has_transparent_gif_pixel: false,
            path: path.to_owned(),
            format,
            kept_fraction: fps / shot.fps,
            received_frame_count: 0,
            written_frame_count: 0,
        })
    }

    /// Appends a frame of sRGB rows with straight alpha.
    pub fn write_frame(&mut self, mut pixels: Vec<u8>) -> Result<()> {
        self.received_frame_count += 1;
        let is_due = self.received_frame_count as f64 * self.kept_fraction > self.written_frame_count as f64 + 1e-6;
        if !is_due && self.written_frame_count > 0 {
            return Ok(());
        }
        self.written_frame_count += 1;
        if self.format == VideoFormat::Mp4 {
            composite_over_black(&mut pixels);
        } else if self.format == VideoFormat::Gif && !self.has_transparent_gif_pixel {
            self.has_transparent_gif_pixel = pixels.chunks_exact(4).any(|pixel| pixel[3] < GIF_ALPHA_THRESHOLD);
        }
        self.ffmpeg.write_input(&pixels)
    }

    /// Completes the video and writes it to its path.
    pub fn finish(mut self) -> Result<()> {
        self.ffmpeg.finish()?;
        write_output(&self.path, |output| match &self.complete_gif_path {
            Some(path) if self.has_transparent_gif_pixel => {
                gif::copy_with_background_disposal(File::open(path)?, output)
            }
            _ => io::copy(&mut File::open(&self.staging_path)?, output).map(drop),
        })
    }
}

/// Creates a private temporary file, in which another program can prepare the contents of `path`.
fn create_staging_file(path: &Path) -> Result<TempPath> {
    let create = || {
        if path.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        // The system's temporary directory may be too small for a video.
        let neighbor = if is_special_file(path) { std::env::temp_dir().join("file") } else { resolve_target(path)? };
        tempfile::Builder::new().prefix(".effuse-").tempfile_in(neighbor.parent().unwrap_or(&neighbor))
    };
    Ok(create().map_err(|error| Error::file(path, error))?.into_temp_path())
}
