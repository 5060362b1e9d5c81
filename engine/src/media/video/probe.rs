//! What a video file holds, from ffmpeg's description of its streams and its first frame.

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use effuse_compiler::assets::get_extension;
use effuse_compiler::error::{Error, Result};

use super::ffmpeg::{FfmpegCommand, find_field, parse_ratio, parse_size};

/// The starts of the names of ffmpeg's pixel formats that have alpha.
const ALPHA_FORMATS: [&str; 10] = ["yuva", "ayuv", "vuya", "gbrap", "rgba", "bgra", "argb", "abgr", "ya", "pal8"];

/// A video file, and how its timestamps are read.
#[derive(Clone, Debug)]
pub(super) struct VideoFile {
    pub path: PathBuf,
    /// Whether timestamps are used as stored, which seeking requires. Those of an MPEG stream may jump, so ffmpeg
    /// renumbers them as it reads from the start.
    pub has_stored_timestamps: bool,
}

impl VideoFile {
    pub fn new(path: &Path) -> Self {
        let is_mpeg_stream = ["mpg", "mpeg", "ts", "mts", "m2ts"].contains(&&*get_extension(path));
        Self { path: path.to_owned(), has_stored_timestamps: !is_mpeg_stream }
    }

    /// Starts a command that reads the first video stream, not counting cover art.
    pub fn build_command(&self, input_options: &str) -> Result<FfmpegCommand> {
        let timestamp_option = if self.has_stored_timestamps { "-copyts" } else { "" };
        let command = FfmpegCommand::new(&self.path).add_options(timestamp_option).add_options(input_options);
        Ok(command.add_input(&self.path)?.add_options("-map 0:V:0"))
    }
}

/// The properties of a video. Color properties have ffmpeg's names.
#[derive(Clone, Debug)]
pub(super) struct Probe {
    /// The size after rotation, before the pixel aspect ratio is applied.
    pub size: [u32; 2],
    pub pixel_aspect_ratio: f64,
    pub pixel_format: String,
    /// `None` if the file does not say which YCbCr matrix it uses.
    pub matrix: Option<String>,
    pub primaries: String,
    pub transfer: String,
    /// The timestamp of the first frame, in seconds.
    pub start_time: f64,
    /// ffmpeg's guess, which for a variable frame rate may be far from any real one.
    pub guessed_fps: Option<f64>,
    /// Whether a WebM file stores alpha beside each frame.
    pub has_alpha_stream: bool,
    pub has_audio: bool,
}

impl Probe {
    /// Decodes the first frame of `file`.
    pub fn read(file: &VideoFile) -> Result<Self> {
        let (sender, lines) = mpsc::channel();
        let command = file.build_command("-loglevel level+info")?;
        let command = command.add_options("-vf settb=AVTB,showinfo=checksum=0 -frames:v 1 -f null -");
        let mut ffmpeg = command.spawn_with_log_filter(move |line| {
            let _ = sender.send(line.to_owned());
            line.contains("[error]") || line.contains("[fatal]")
        })?;
        ffmpeg.finish()?;
        let lines: Vec<String> = lines.into_iter().collect();
        Self::parse(&lines).ok_or_else(|| Error::file(&file.path, "the video has no frame that can be decoded"))
    }

    fn parse(lines: &[String]) -> Option<Self> {
        // The filter logs after the file's own tags, whose text could imitate it.
        let filter_start = lines.iter().position(|line| line.starts_with("[Parsed_showinfo"))?;
        let (stream_lines, frame_lines) = lines.split_at(filter_start);
        let frame = frame_lines.join("\n");
        let stream_lines = stream_lines.iter().map(|line| line.trim_start_matches("[info]").trim().to_lowercase());
        let stream_lines: Vec<String> = stream_lines.collect();
        let is_alpha_tag = |line: &String| line.starts_with("alpha_mode") && line.ends_with(": 1");
        let is_audio_stream = |line: &String| line.starts_with("stream #0:") && line.contains(": audio: ");
        let matrix = find_field(&frame, "color_space:").filter(|name| !["unknown", "reserved"].contains(name));
        Some(Self {
            size: parse_size(find_field(&frame, " s:")?)?,
            pixel_aspect_ratio: find_field(&frame, " sar:").and_then(parse_ratio).unwrap_or(1.0),
            pixel_format: find_field(&frame, " fmt:")?.to_owned(),
            matrix: matrix.map(str::to_owned),
            primaries: find_field(&frame, "color_primaries:").unwrap_or_default().to_owned(),
            transfer: find_field(&frame, "color_trc:").unwrap_or_default().to_owned(),
            start_time: find_field(&frame, " pts:")?.parse::<f64>().ok()? / 1e6,
            guessed_fps: find_field(&frame, "frame_rate:").and_then(parse_ratio),
            has_alpha_stream: stream_lines.iter().any(is_alpha_tag),
            has_audio: stream_lines.iter().any(is_audio_stream),
        })
    }

    pub fn has_alpha(&self) -> bool {
        self.has_alpha_stream || ALPHA_FORMATS.iter().any(|prefix| self.pixel_format.starts_with(prefix))
    }

    /// The size in square pixels. One dimension is stretched, so that no resolution is lost.
    pub fn compute_display_size(&self) -> [u32; 2] {
        let [width, height] = self.size.map(f64::from);
        let ratio = self.pixel_aspect_ratio;
        [width * ratio.max(1.0), height / ratio.min(1.0)].map(|dimension| dimension.round() as u32)
    }
}
